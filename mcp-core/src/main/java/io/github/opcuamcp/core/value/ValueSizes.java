package io.github.opcuamcp.core.value;

import io.github.opcuamcp.core.internal.Internal;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.Matrix;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/**
 * Tells that a value cannot fit a reply before it is converted, which takes many times its size.
 */
@Internal
public final class ValueSizes {
  private ValueSizes() {}

  /** No JSON of the value is shorter. */
  public static long leastBytes(@Nullable Object value) {
    if (value instanceof Variant variant) {
      return leastBytes(variant.value());
    } else if (value instanceof Matrix matrix) {
      return leastBytes(matrix.getElements());
    } else if (value instanceof Object[] items) {
      long bytes = 1;
      for (Object item : items) {
        bytes += leastBytes(item) + 1;
      }
      return bytes;
    } else if (value instanceof ExtensionObject object
        && object.getBody() instanceof ByteString body) {
      // At its shortest, a member of eight bytes is a digit and a comma.
      return body.length() / 4;
    }
    return value instanceof String text
        ? text.length()
        : value instanceof ByteString bytes ? bytes.length() : 1;
  }
}
