package io.github.opcuamcp.host.reference;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what would break a program that was written against an earlier list of tools. */
final class Compatibility {
  /**
   * Figures that were a false 0 where nothing was known, and are now null there. A corrected result
   * is no break.
   */
  private static final Set<String> NULL_WHERE_UNKNOWN = Set.of("find_periods reply.total_seconds");

  private final List<String> breaks = new ArrayList<>();

  private Compatibility() {}

  static List<String> breaks(JsonNode released, JsonNode current) {
    var check = new Compatibility();
    released
        .properties()
        .forEach(
            tool -> {
              JsonNode now = current.path(tool.getKey());
              if (now.isMissingNode()) {
                check.breaks.add(tool.getKey() + " is gone");
              } else {
                check.argument(
                    tool.getKey(), tool.getValue().path("inputSchema"), now.path("inputSchema"));
                check.reply(
                    tool.getKey() + " reply",
                    tool.getValue().path("outputSchema"),
                    now.path("outputSchema"));
              }
            });
    return check.breaks;
  }

  private void require(boolean holds, String path, String what) {
    if (!holds) {
      breaks.add(path + " " + what);
    }
  }

  private static Set<String> set(JsonNode oneOrMany) {
    return (oneOrMany.isArray()
            ? oneOrMany.valueStream()
            : Stream.of(oneOrMany).filter(JsonNode::isValueNode))
        .map(JsonNode::asText)
        .collect(Collectors.toSet());
  }

  /** True if {@code wide} admits all that {@code narrow} does under this keyword. */
  private static boolean covers(JsonNode wide, JsonNode narrow, String keyword) {
    return !wide.has(keyword)
        || (narrow.has(keyword) && set(wide.get(keyword)).containsAll(set(narrow.get(keyword))));
  }

  /** A schema's alternatives, whether it lists them as {@code anyOf} or as types. */
  private static List<JsonNode> forms(JsonNode schema) {
    if (schema.has("anyOf")) {
      return schema
          .get("anyOf")
          .valueStream()
          .map(
              form ->
                  (JsonNode)
                      schema
                          .<ObjectNode>deepCopy()
                          .<ObjectNode>without("anyOf")
                          .setAll((ObjectNode) form))
          .toList();
    }
    return schema.path("type").isArray()
        ? schema
            .get("type")
            .valueStream()
            .map(type -> (JsonNode) schema.<ObjectNode>deepCopy().set("type", type))
            .toList()
        : List.of(schema);
  }

  private void argument(String path, JsonNode old, JsonNode now) {
    if (forms(old).size() == 1 && forms(now).size() == 1) {
      form(path, old, now);
      return;
    }
    for (JsonNode released : forms(old)) {
      require(
          forms(now).stream()
              .anyMatch(
                  candidate -> {
                    var check = new Compatibility();
                    check.form(path, released, candidate);
                    return check.breaks.isEmpty();
                  }),
          path,
          "no longer takes every " + released.path("type").asText());
    }
  }

  private void form(String path, JsonNode old, JsonNode now) {
    Stream.of("type", "enum", "pattern")
        .forEach(keyword -> require(covers(now, old, keyword), path, "has a narrower " + keyword));
    Stream.of("minimum", "minItems", "minLength")
        .forEach(
            keyword ->
                require(
                    now.path(keyword).asDouble(Double.NEGATIVE_INFINITY)
                        <= old.path(keyword).asDouble(Double.NEGATIVE_INFINITY),
                    path,
                    "has a higher " + keyword));
    Stream.of("maximum", "maxItems", "maxLength")
        .forEach(
            keyword ->
                require(
                    now.path(keyword).asDouble(Double.POSITIVE_INFINITY)
                        >= old.path(keyword).asDouble(Double.POSITIVE_INFINITY),
                    path,
                    "has a lower " + keyword));
    require(
        set(old.path("required")).containsAll(set(now.path("required"))), path, "requires more");
    require(
        !old.has("default") || old.get("default").equals(now.path("default")),
        path,
        "has another default");
    descend(path, old, now, this::argument);
  }

  private void reply(String path, JsonNode old, JsonNode now) {
    require(
        covers(old, now, "type")
            || (NULL_WHERE_UNKNOWN.contains(path)
                && Sets.difference(set(now.path("type")), set(old.path("type")))
                    .equals(Set.of("null"))),
        path,
        "can have another type");
    require(covers(now, old, "enum"), path, "has lost a value");
    require(
        set(now.path("required")).containsAll(set(old.path("required"))),
        path,
        "can lack a key that it always had");
    for (String keyword : List.of("anyOf", "oneOf")) {
      for (JsonNode variant : old.path(keyword)) {
        require(
            now.path(keyword)
                .valueStream()
                .anyMatch(
                    candidate -> {
                      var check = new Compatibility();
                      check.reply(path, variant, candidate);
                      return check.breaks.isEmpty();
                    }),
            path,
            "has lost or changed one of its forms");
      }
    }
    descend(path, old, now, this::reply);
  }

  private interface Comparison {
    void compare(String path, JsonNode old, JsonNode now);
  }

  private void descend(String path, JsonNode old, JsonNode now, Comparison comparison) {
    old.path("properties")
        .properties()
        .forEach(
            property -> {
              JsonNode kept = now.path("properties").path(property.getKey());
              require(!kept.isMissingNode(), path + "." + property.getKey(), "is gone");
              comparison.compare(
                  path + "." + property.getKey(),
                  property.getValue(),
                  kept.isMissingNode() ? property.getValue() : kept);
            });
    Stream.of("items", "additionalProperties")
        .filter(keyword -> old.path(keyword).isObject())
        .forEach(keyword -> comparison.compare(path + "[]", old.get(keyword), now.path(keyword)));
  }
}
