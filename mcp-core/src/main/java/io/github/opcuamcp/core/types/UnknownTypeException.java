package io.github.opcuamcp.core.types;

import io.github.opcuamcp.core.internal.Internal;

/** A type's encoding cannot be told from what its source says. */
@Internal
public final class UnknownTypeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UnknownTypeException(String message) {
    super(message);
  }
}
