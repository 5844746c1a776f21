package io.github.opcuamcp.core.signal;

import com.fasterxml.jackson.databind.node.TextNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.Optional;

/**
 * What a caller has named.
 *
 * @param session a server's name, or one that a source has; empty if there is only one
 * @param name as the caller gave it. Each source reads it in its own way
 */
public record SignalRef(Optional<String> session, String name) {
  public SignalRef(Optional<String> session, NodeAddress node) {
    this(session, node.toString());
  }

  /** The name as a NodeId or a path. */
  public NodeAddress node(String argument) {
    try {
      return NodeAddress.parseIdOrPath(name);
    } catch (IllegalArgumentException e) {
      throw ToolException.invalidArgument(
              argument, e.getMessage() + " (got " + Json.excerpt(TextNode.valueOf(name)) + ")")
          .withStatusCode("BadInvalidArgument")
          .withCause(e);
    }
  }
}
