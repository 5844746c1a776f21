package io.github.opcuamcp.history.internal.archive;

import io.github.opcuamcp.core.internal.platform.history.Events;
import io.github.opcuamcp.core.internal.platform.history.HistorySource;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.SignalRef;
import io.github.opcuamcp.core.tool.ToolCall;
import jakarta.inject.Inject;
import java.util.Set;

/** Chooses the source that a tool reads from. */
public final class Histories {
  private final HistorySource server;

  @Inject
  Histories(Set<HistorySource> sources) {
    server =
        sources.stream()
            .filter(source -> source.name().equals(HistorySource.SERVER))
            .findFirst()
            .orElseThrow();
  }

  public Signal describe(SignalRef variable, String argument, ToolCall call) {
    return server.describe(variable, argument, call);
  }

  public Events events(SignalRef notifier, ToolCall call) {
    return server.events(notifier, call);
  }
}
