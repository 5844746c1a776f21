package io.github.opcuamcp.schema.nodeset;

import io.github.opcuamcp.core.internal.Internal;

/**
 * NodeSet files cannot be used. The message names the file, the line where there is one, and the
 * cause.
 */
@Internal
public final class NodeSetException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  NodeSetException(String message) {
    super(message);
  }

  NodeSetException(String message, Throwable cause) {
    super(message, cause);
  }
}
