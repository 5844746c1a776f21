package io.github.opcuamcp.core.call;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Sets;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.JsonName;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Lets a node argument be a path as FindNodes shows it. {@link NodeAddress#parse} also reads values
 * and NodeSets, where a bare name is a fault, so it wants a leading slash. This adds it.
 */
final class PathArguments {

  private PathArguments() {}

  /**
   * What marks the paths in JSON of this type. The reflection is done here, and not in each call.
   */
  static UnaryOperator<JsonNode> of(Type type) {
    return of(type, Set.of()).orElse(UnaryOperator.identity());
  }

  private static Optional<UnaryOperator<JsonNode>> of(Type type, Set<Class<?>> around) {
    if (type.equals(NodeAddress.class)) {
      return Optional.of(
          json ->
              json.isTextual() && NodeAddress.isBarePath(json.textValue())
                  ? TextNode.valueOf("/" + json.textValue())
                  : json);
    } else if (type instanceof ParameterizedType generic
        && generic.getRawType().equals(Optional.class)) {
      return of(generic.getActualTypeArguments()[0], around);
    } else if (type instanceof ParameterizedType generic
        && generic.getRawType().equals(List.class)) {
      return of(generic.getActualTypeArguments()[0], around)
          .map(
              item ->
                  json ->
                      json.isArray()
                          ? Json.array().addAll(json.valueStream().map(item).toList())
                          : json);
    } else if (type instanceof Class<?> record && record.isRecord() && !around.contains(record)) {
      return ofRecord(record, Sets.union(around, Set.of(record)));
    }
    return Optional.empty();
  }

  private static Optional<UnaryOperator<JsonNode>> ofRecord(Class<?> record, Set<Class<?>> around) {
    Map<String, UnaryOperator<JsonNode>> members = new HashMap<>();
    for (RecordComponent component : record.getRecordComponents()) {
      JsonName renamed = component.getAnnotation(JsonName.class);
      // A type is named by its id: it may come from a file, where nothing can be browsed.
      if (!plain(component.getName()).contains("type")) {
        of(component.getGenericType(), around)
            .ifPresent(
                member ->
                    members.put(
                        plain(renamed == null ? component.getName() : renamed.value()), member));
      }
    }
    return members.isEmpty() ? Optional.empty() : Optional.of(json -> marked(json, members));
  }

  private static JsonNode marked(JsonNode json, Map<String, UnaryOperator<JsonNode>> members) {
    if (!json.isObject()) {
      return json;
    }
    ObjectNode copy = Json.object();
    for (Map.Entry<String, JsonNode> member : json.properties()) {
      copy.set(
          member.getKey(),
          members
              .getOrDefault(plain(member.getKey()), UnaryOperator.identity())
              .apply(member.getValue()));
    }
    return copy;
  }

  /** The same for a name in camel case and in snake case. */
  private static String plain(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }
}
