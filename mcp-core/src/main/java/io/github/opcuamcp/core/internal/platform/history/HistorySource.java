package io.github.opcuamcp.core.internal.platform.history;

import io.github.opcuamcp.core.tool.ToolCall;
import java.util.List;

/** Something that keeps values and events. A pack adds one to the multibound set. */
public interface HistorySource {
  /** The name of the source that asks the server itself. */
  String SERVER = "server";

  /** How arguments and replies call it. */
  String name();

  /**
   * Looks a variable up.
   *
   * @param argument what the node is called in errors
   * @throws ToolException of kind {@code capability_not_supported} if this source does not keep it
   */
  Signal describe(SignalRef variable, String argument, ToolCall call);

  /** As {@link #describe}, for a notifier's events. */
  Events events(SignalRef notifier, ToolCall call);

  /**
   * The variables below a node that this source can name without asking the server; empty if it
   * cannot tell.
   */
  default List<SignalRef> below(SignalRef node, ToolCall call) {
    return List.of();
  }

  /** In sentences, which variables below a node this source was meant to keep and does not. */
  default List<String> lacksBelow(SignalRef node, ToolCall call) {
    return List.of();
  }
}
