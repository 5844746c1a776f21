package io.github.opcuamcp.core.value;

import io.github.opcuamcp.core.types.DataType;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A decoded structure or union. An absent optional field, like a union's other fields, has no key.
 *
 * @param fields each is one of Milo's built-in values, an Integer for an enumeration, a nested
 *     {@code StructValue}, an {@code Object[]} or a {@link MatrixValue} of those, or null
 */
public record StructValue(DataType type, Map<String, @Nullable Object> fields) {
  public StructValue {
    fields = Collections.unmodifiableMap(new LinkedHashMap<>(fields));
  }

  /** Empty if the field is absent, null or of another class. */
  public <T> Optional<T> get(String field, Class<T> kind) {
    return Optional.ofNullable(fields.get(field)).filter(kind::isInstance).map(kind::cast);
  }
}
