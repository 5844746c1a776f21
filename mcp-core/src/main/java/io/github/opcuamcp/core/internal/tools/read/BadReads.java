package io.github.opcuamcp.core.internal.tools.read;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.util.Set;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;

/** What to try after a value could not be read. */
final class BadReads {
  static final String WATCH =
      "Some gateways poll a tag only while someone subscribes to it, so WatchValues may give a value. Otherwise the device behind the server is off.";

  private static final Set<String> NO_VALUE_YET =
      Set.of(
          "Bad",
          "BadWaitingForInitialData",
          "BadNoCommunication",
          "BadOutOfService",
          "BadNotConnected",
          "BadNoData",
          "BadNoValue",
          "BadDataUnavailable");

  private BadReads() {}

  static boolean mayComeWhenWatched(StatusCode status) {
    return status.isBad() && NO_VALUE_YET.contains(Statuses.name(status));
  }

  static ToolException failure(NodeAddress node, StatusCode status) {
    ToolException failure = Statuses.failure("Reading " + Json.excerpt(node.toString()), status);
    return mayComeWhenWatched(status) ? failure.withHint(WATCH) : failure;
  }
}
