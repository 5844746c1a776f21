package io.github.opcuamcp.core.tool;

import io.github.opcuamcp.core.internal.Internal;

/** A result that can be an error and still keep its own shape, such as a partial failure. */
@Internal
public interface MayFail {
  /** True to send the result with {@code isError}, and to audit a change as failed. */
  boolean failed();
}
