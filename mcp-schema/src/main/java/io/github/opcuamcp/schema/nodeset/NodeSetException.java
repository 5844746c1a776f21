package io.github.opcuamcp.schema.nodeset;

/**
 * NodeSet files cannot be used. The message names the file, the line where there is one, and the
 * cause.
 */
public final class NodeSetException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  NodeSetException(String message) {
    super(message);
  }

  NodeSetException(String message, Throwable cause) {
    super(message, cause);
  }
}
