package io.github.opcuamcp.demo.tia;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A request's arguments: the names in its path, its query and its body, as one object. */
record Input(ObjectNode members) {
  String text(String key) {
    return optional(key).orElseThrow(() -> Refusal.badRequest(key + " is required."));
  }

  Optional<String> optional(String key) {
    return Optional.of(members.path(key).asText("")).filter(text -> !text.isEmpty());
  }

  boolean flag(String key) {
    return members.path(key).asBoolean();
  }

  int number(String key) {
    return members.path(key).asInt();
  }

  /**
   * An answer whose keys keep their order. Keys and values come in turn; an empty Optional is null.
   */
  static Map<String, @Nullable Object> object(Object... keysAndValues) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put(
          (String) keysAndValues[i],
          keysAndValues[i + 1] instanceof Optional<?> optional
              ? optional.orElse(null)
              : keysAndValues[i + 1]);
    }
    return object;
  }
}
