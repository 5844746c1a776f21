package io.github.opcuamcp.core.internal.platform.history;

import io.github.opcuamcp.core.address.NodeAddress;
import java.util.Optional;

/**
 * A node of a server.
 *
 * @param server a session's name; empty if there is only one
 */
public record SignalRef(Optional<String> server, NodeAddress node) {}
