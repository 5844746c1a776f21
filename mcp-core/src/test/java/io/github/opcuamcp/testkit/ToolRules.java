package io.github.opcuamcp.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.BoundTool;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What MCP clients demand of every tool. A pack's test implements this and names its pack. */
public interface ToolRules {
  /** A builder with the packs under test. */
  ToolSet.Builder packs();

  @Test
  default void everyToolIsOneThatClientsAccept() {
    try (ToolSet tools = packs().build()) {
      assertThat(tools.tools()).isNotEmpty();
      for (BoundTool<?, ?> tool : tools.tools()) {
        String name = tool.spec().name();
        assertThat(name).matches("[A-Za-z0-9_-]{1,48}");
        for (JsonNode root : List.of(tool.inputSchema(), tool.outputSchema())) {
          assertThat(root.path("type").asText())
              .as("%s has an object root", name)
              .isEqualTo("object");
          assertThat(root.findValues("$ref")).as("%s has no $ref", name).isEmpty();
        }
        JsonNode input = tool.inputSchema();
        assertThat(input.path("properties").isObject() && input.path("required").isArray())
            .as("%s lists properties and required", name)
            .isTrue();
        assertThat(input.fieldNames())
            .toIterable()
            .as(name)
            .doesNotContain("oneOf", "anyOf", "allOf", "not");
        input
            .get("properties")
            .properties()
            .forEach(
                property ->
                    assertThat(property.getValue().path("description").asText())
                        .as("%s.%s is described", name, property.getKey())
                        .isNotBlank());
        assertTyped(name, input);
      }
    }
  }

  @Test
  default void everyToolRefusesAnUnknownArgument() {
    try (ToolHarness harness = ToolHarness.of(packs())) {
      harness
          .tools()
          .tools()
          .forEach(
              tool ->
                  assertThat(
                          harness
                              .fails("invalid_argument", tool.spec().name(), "noSuchArgument", 1)
                              .toString())
                      .contains("noSuchArgument"));
    }
  }

  private static void assertTyped(String path, JsonNode schema) {
    if (schema.has("anyOf")) {
      schema.get("anyOf").forEach(form -> assertTyped(path, form));
      return;
    }
    // Gemini refuses every request if one input has a list of types.
    assertThat(schema.path("type").isTextual()).as("%s has one type, or anyOf", path).isTrue();
    if (schema.get("type").asText().equals("array")) {
      assertThat(schema.has("items")).as("%s has items", path).isTrue();
      assertTyped(path + "[]", schema.get("items"));
    }
    schema
        .path("properties")
        .properties()
        .forEach(property -> assertTyped(path + "." + property.getKey(), property.getValue()));
  }
}
