package io.github.opcuamcp.core.value;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import io.github.opcuamcp.core.internal.Internal;
import java.util.Arrays;
import java.util.List;
import org.eclipse.milo.opcua.stack.core.types.builtin.Matrix;
import org.jspecify.annotations.Nullable;

/** A matrix in a structure's field: its items in one list, last index fastest. */
@Internal
public record MatrixValue(List<@Nullable Object> items, List<Integer> dimensions) {
  static MatrixValue of(Matrix matrix) {
    return new MatrixValue(
        BuiltIns.items(requireNonNull(matrix.getElements())),
        Arrays.stream(matrix.getDimensions()).boxed().toList());
  }

  /**
   * The number of items that the dimensions call for; saturates, and a negative one counts as 0.
   */
  static long size(List<Integer> dimensions) {
    return dimensions.stream()
        .mapToLong(length -> Math.max(0, length))
        .reduce(1, LongMath::saturatedMultiply);
  }
}
