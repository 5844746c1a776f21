package io.github.opcuamcp.core.value;

import static java.util.Objects.requireNonNull;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.types.UnknownTypeException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.Matrix;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what a write does not mean to change. Plain JSON does not show everything: a text's locale
 * and encoding, a status's info bits, a NaN's payload, a time beyond the year 9999. So each part of
 * a new value that reads the same as the old one is taken from the old one.
 */
@Internal
public record Untouched(ValueCodec codec) {
  public Variant keep(Variant old, Variant given) {
    return new Variant(merge(old.value(), given.value()));
  }

  private @Nullable Object merge(@Nullable Object old, @Nullable Object given) {
    if (old == null || given == null) {
      return given;
    } else if (old instanceof Variant before && given instanceof Variant after) {
      return keep(before, after);
    } else if (old instanceof Object[] before && given instanceof Object[] after) {
      @Nullable Object[] items = after.clone();
      for (int i = 0; i < Math.min(before.length, after.length); i++) {
        items[i] = merge(before[i], after[i]);
      }
      return items;
    } else if (old instanceof Matrix before && given instanceof Matrix after) {
      return new Matrix(
          merge(before.getElements(), after.getElements()),
          after.getDimensions(),
          after.getDataType().orElseThrow());
    } else if (old instanceof MatrixValue before && given instanceof MatrixValue after) {
      return new MatrixValue(
          Arrays.asList(
              (Object[]) requireNonNull(merge(before.items().toArray(), after.items().toArray()))),
          after.dimensions());
    } else if (old instanceof StructValue before && given instanceof StructValue after) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      after
          .fields()
          .forEach((name, member) -> fields.put(name, merge(before.fields().get(name), member)));
      return new StructValue(after.type(), fields);
    } else if (old instanceof ExtensionObject before && given instanceof ExtensionObject after) {
      return structure(before, after);
    }
    return old.getClass() == given.getClass() && readsAs(old, given) ? old : given;
  }

  private ExtensionObject structure(ExtensionObject old, ExtensionObject given) {
    try {
      StructValue before = codec.decode(old);
      StructValue after = codec.decode(given);
      return before.type().equals(after.type())
          ? codec.encode((StructValue) requireNonNull(merge(before, after)))
          : given;
    } catch (UnknownTypeException e) {
      // It has no members that anyone could have copied.
      return given;
    }
  }

  private boolean readsAs(Object old, Object given) {
    if ((given instanceof LocalizedText text && text.locale() != null && !given.equals(old))
        || (given instanceof StatusCode status && (status.value() & 0xFFFF) != 0)) {
      return false;
    }
    var writer = new ValueWriter(codec, JsonForm.PLAIN);
    return writer.builtIn(old, true, 0).equals(writer.builtIn(given, true, 0));
  }
}
