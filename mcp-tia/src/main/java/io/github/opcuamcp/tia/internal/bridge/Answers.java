package io.github.opcuamcp.tia.internal.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads the bridge's answers. Their shapes are mostly unpublished, so these accept the likely ones.
 */
public final class Answers {
  private Answers() {}

  /** The items of a list that comes bare, or under one of the keys; empty for another shape. */
  public static Optional<List<JsonNode>> list(JsonNode answer, String... keys) {
    return Stream.concat(Stream.of(keys), Stream.of("result", "items"))
        .map(answer::path)
        .filter(JsonNode::isArray)
        .findFirst()
        .map(array -> array.valueStream().toList());
  }

  /** As {@link #list}, where another shape may pass for an empty list. Never for a guard. */
  public static List<JsonNode> items(JsonNode answer, String... keys) {
    return list(answer, keys).orElse(List.of());
  }

  /** As {@link #list}, where another shape is an error. */
  public static List<JsonNode> requiredItems(Route route, JsonNode answer, String... keys) {
    return list(answer, keys)
        .orElseThrow(
            () ->
                new ToolException(
                        BridgeFailures.UNEXPECTED_CONTENT,
                        "The answer of " + route.key() + " holds no list: " + Json.excerpt(answer))
                    .withHint(
                        "This bridge answers in a shape that is not known here. Call "
                            + route.key()
                            + " to see it."));
  }

  /** Every object in a value, at any depth. */
  public static Stream<JsonNode> objects(JsonNode value) {
    return Stream.concat(
        Stream.of(value).filter(JsonNode::isObject), value.valueStream().flatMap(Answers::objects));
  }

  /** The name of an item, which may be just that name. */
  public static String name(JsonNode item) {
    return item.isTextual() ? item.textValue() : item.path("name").asText();
  }

  /** The first of the members that holds a text. */
  public static Optional<String> text(JsonNode object, String... keys) {
    return Stream.of(keys)
        .map(object::path)
        .filter(JsonNode::isTextual)
        .map(JsonNode::textValue)
        .filter(text -> !text.isEmpty())
        .findFirst();
  }

  /** The item of this name. TIA Portal ignores case in names. */
  public static Optional<JsonNode> named(List<JsonNode> items, String name) {
    return items.stream().filter(item -> name(item).equalsIgnoreCase(name)).findFirst();
  }

  public static String sha256(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString();
  }
}
