package io.github.opcuamcp.schema.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.schema.model.TypeClosure;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** A document's {@code $defs}. An entry is written once something refers to it. */
final class DefinitionTable {
  private final Map<Object, String> keys = new HashMap<>();
  private final Set<String> taken = new HashSet<>();
  private final Set<Object> used = new HashSet<>();
  private final Deque<Map.Entry<String, Supplier<ObjectNode>>> pending = new ArrayDeque<>();

  /** Gives an entry its key. One that comes later and wants the same key gets underscores. */
  String reserve(Object identity, String wanted) {
    return keys.computeIfAbsent(
        identity,
        unused -> {
          String key = wanted;
          while (!taken.add(key)) {
            key += "_";
          }
          return key;
        });
  }

  ObjectNode reference(Object identity, Supplier<String> wanted, Supplier<ObjectNode> definition) {
    String known = keys.get(identity);
    String key = known != null ? known : reserve(identity, wanted.get());
    if (used.add(identity)) {
      pending.add(Map.entry(key, definition));
    }
    return Json.object()
        .put("$ref", "#/$defs/" + Schemas.escape(key.replace("~", "~0").replace("/", "~1")));
  }

  void writeTo(JsonOutput json) throws IOException {
    if (!pending.isEmpty()) {
      json.object(
          "$defs",
          members -> {
            while (!pending.isEmpty()) {
              Map.Entry<String, Supplier<ObjectNode>> next = pending.remove();
              members.member(next.getKey(), next.getValue().get());
            }
          });
    }
  }

  /** The key of a type from another namespace: the URI, its FNV-1a hash and the type's name. */
  static String foreignKey(DataType type) {
    String uri = TypeClosure.namespaceOf(type.id());
    int hash = 0x811C9DC5;
    for (byte each : uri.getBytes(UTF_8)) {
      hash = (hash ^ (each & 0xFF)) * 0x01000193;
    }
    return com.google.common.base.CharMatcher.is('_').trimFrom(uri.replaceAll("[^A-Za-z0-9]", "_"))
        + "_"
        + HexFormat.of().toHexDigits(hash)
        + "_"
        + type.name();
  }
}
