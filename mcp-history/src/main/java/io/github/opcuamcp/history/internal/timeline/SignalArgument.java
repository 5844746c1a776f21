package io.github.opcuamcp.history.internal.timeline;

import io.github.opcuamcp.core.signal.SignalRef;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.SnakeCase;
import java.util.Optional;

/** A variable on any server. */
@SnakeCase
public record SignalArgument(
    @Doc("A variable.") String nodeId, @Doc("Its server.") Optional<String> sessionName) {
  public SignalRef on(Optional<String> usualServer) {
    return new SignalRef(sessionName.or(() -> usualServer), nodeId);
  }
}
