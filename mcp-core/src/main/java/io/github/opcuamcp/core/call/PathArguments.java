package io.github.opcuamcp.core.call;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.JsonName;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Lets a node argument be a path as FindNodes shows it. {@link NodeAddress#parse} also reads values
 * and NodeSets, where a bare name is a fault, so it wants a leading slash. This adds it.
 */
final class PathArguments {
  /** A NodeId, or a failed attempt at one, which should get the error that explains NodeIds. */
  private static final Pattern NO_BARE_PATH =
      Pattern.compile("(?is)/.*|[\\s\\d]*|\\s*(?:nsu?|sv[ru]|[a-z])\\s*=.*");

  private PathArguments() {}

  static JsonNode marked(JsonNode json, Type type) {
    if (type.equals(NodeAddress.class)) {
      return json.isTextual() && !NO_BARE_PATH.matcher(json.textValue()).matches()
          ? TextNode.valueOf("/" + json.textValue())
          : json;
    } else if (type instanceof ParameterizedType generic) {
      Type item = generic.getActualTypeArguments()[0];
      if (generic.getRawType().equals(Optional.class)) {
        return marked(json, item);
      } else if (generic.getRawType().equals(List.class) && json.isArray()) {
        return Json.array().addAll(json.valueStream().map(each -> marked(each, item)).toList());
      }
    } else if (type instanceof Class<?> record && record.isRecord() && json.isObject()) {
      ObjectNode copy = Json.object().setAll((ObjectNode) json);
      for (RecordComponent component : record.getRecordComponents()) {
        // A type is named by its id: it may come from a file, where nothing can be browsed.
        if (!component.getName().toLowerCase(Locale.ROOT).contains("type")) {
          json.propertyStream()
              .filter(member -> names(member.getKey(), component))
              .forEach(
                  member ->
                      copy.set(
                          member.getKey(), marked(member.getValue(), component.getGenericType())));
        }
      }
      return copy;
    }
    return json;
  }

  private static boolean names(String key, RecordComponent component) {
    JsonName renamed = component.getAnnotation(JsonName.class);
    return renamed != null
        ? renamed.value().equals(key)
        : key.replace("_", "").equalsIgnoreCase(component.getName());
  }
}
