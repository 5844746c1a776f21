package io.github.opcuamcp.host.reference;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.call.BoundTool;
import io.github.opcuamcp.core.tool.ToolSpec;
import java.util.List;
import java.util.stream.Stream;

/** Writes a pack's tools as Markdown, from the schemas that their records give. */
final class ReferencePage {
  private ReferencePage() {}

  static String of(String profile, List<BoundTool<?, ?>> tools) {
    var page =
        new StringBuilder(
            "# Tools of the profile `"
                + profile
                + "`\n\nGenerated from the tools' records; see [Contributing](../CONTRIBUTING.md). A `?` marks a reply key that can be absent.\n");
    for (BoundTool<?, ?> tool : tools) {
      ToolSpec spec = tool.spec();
      page.append(
          "\n## %s\n\n%s\n\nEffect: %s. Deadline: %d s.\n"
              .formatted(
                  spec.name(),
                  spec.description(),
                  spec.effect().key(),
                  spec.timeout().toSeconds()));
      if (!tool.inputSchema().path("properties").isEmpty()) {
        page.append("\n| Argument | Type | Default | Meaning |\n|---|---|---|---|\n");
        arguments(page, "", tool.inputSchema());
      }
      JsonNode output = tool.outputSchema();
      page.append("\nReply: ")
          .append(
              Stream.concat(Stream.of(output), output.path("anyOf").valueStream())
                  .filter(form -> !form.path("properties").isEmpty())
                  .map(ReferencePage::keys)
                  .reduce((one, other) -> one + "; or " + other)
                  .orElse("any object"))
          .append(".\n");
    }
    return page.toString();
  }

  private static void arguments(StringBuilder page, String prefix, JsonNode schema) {
    schema
        .path("properties")
        .properties()
        .forEach(
            property -> {
              JsonNode argument = property.getValue();
              String fallback =
                  argument.has("default")
                      ? "`" + argument.get("default") + "`"
                      : isRequired(schema, property.getKey()) ? "required" : "";
              page.append(
                  "| `%s` | %s | %s | %s |\n"
                      .formatted(
                          prefix + property.getKey(),
                          type(argument),
                          fallback,
                          argument
                              .path("description")
                              .asText()
                              .replace("|", "\\|")
                              .replace('\n', ' ')));
              arguments(
                  page,
                  prefix + property.getKey() + (argument.has("items") ? "[]." : "."),
                  argument.has("items") ? argument.get("items") : argument);
            });
  }

  private static boolean isRequired(JsonNode schema, String key) {
    return schema.path("required").valueStream().anyMatch(name -> name.asText().equals(key));
  }

  private static String type(JsonNode schema) {
    JsonNode type = schema.path("type");
    if (schema.has("anyOf")) {
      return schema
          .get("anyOf")
          .valueStream()
          .map(form -> form.path("type").asText())
          .collect(joining(" or "));
    } else if (schema.has("enum")) {
      return schema.get("enum").valueStream().map(JsonNode::asText).collect(joining(", "));
    } else if (type.asText().equals("array")) {
      return "list of "
          + type(schema.get("items"))
          + (schema.has("maxItems") ? ", at most " + schema.get("maxItems") : "");
    }
    return (type.isArray()
            ? type.valueStream().map(JsonNode::asText).collect(joining(" or "))
            : type.asText())
        + (schema.has("minimum") ? " from " + schema.get("minimum") : "")
        + (schema.has("maximum") ? " to " + schema.get("maximum") : "");
  }

  private static String keys(JsonNode schema) {
    return schema
        .get("properties")
        .propertyStream()
        .map(
            property ->
                "`" + property.getKey() + (isRequired(schema, property.getKey()) ? "`" : "?`"))
        .collect(joining(", "));
  }
}
