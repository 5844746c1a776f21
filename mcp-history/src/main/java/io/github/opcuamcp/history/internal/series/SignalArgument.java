package io.github.opcuamcp.history.internal.series;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.SignalRef;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.SnakeCase;
import java.util.Optional;

/** A variable on any server. */
@SnakeCase
public record SignalArgument(
    @Doc("A variable.") NodeAddress nodeId, @Doc("Its server.") Optional<String> sessionName) {
  public SignalRef on(Optional<String> usualServer) {
    return new SignalRef(sessionName.or(() -> usualServer), nodeId);
  }
}
