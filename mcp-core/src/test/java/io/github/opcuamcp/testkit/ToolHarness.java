package io.github.opcuamcp.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.CallContext;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.Caller;
import io.modelcontextprotocol.json.McpJsonDefaults;

/** Calls tools through all their filters, and checks every result against its output schema. */
public record ToolHarness(ToolSet tools, CallContext context) implements AutoCloseable {
  public static ToolHarness of(ToolSet.Builder builder) {
    return new ToolHarness(builder.build(), CallContext.of(Caller.LOCAL));
  }

  public ToolHarness as(String caller) {
    return with(CallContext.of(Caller.of(caller)));
  }

  public ToolHarness with(CallContext other) {
    return new ToolHarness(tools, other);
  }

  /** Keys and values in turn. A value is a scalar, a list, a map or a JSON tree. */
  public static ObjectNode arguments(Object... keysAndValues) {
    ObjectNode json = Json.object();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      json.set((String) keysAndValues[i], Json.of(keysAndValues[i + 1]));
    }
    return json;
  }

  /** Parses JSON in which apostrophes stand for quotes. */
  public static JsonNode json(String text) {
    return Json.parse(text.replace('\'', '"'));
  }

  public Reply call(String tool, JsonNode arguments) {
    Reply reply = tools.call(tool, Json.write(arguments), context);
    assertThat(reply.text())
        .as("the text of %s is its tree", tool)
        .isEqualTo(Json.write(reply.json()));
    if (reply.structured()) {
      ObjectNode schema =
          tools.tools().stream()
              .filter(found -> found.spec().name().equals(tool))
              .findFirst()
              .orElseThrow()
              .outputSchema();
      // The validator caches by $id, and otherwise by a hash that two schemas can share.
      schema.put(
          "$id",
          "urn:test:" + tool + ":" + Integer.toUnsignedString(Json.write(schema).hashCode()));
      var verdict =
          McpJsonDefaults.getSchemaValidator()
              .validate(Json.toMap(schema), Json.toMap(reply.json()));
      assertThat(verdict.valid())
          .as("%s fits its output schema: %s", tool, verdict.errorMessage())
          .isTrue();
    }
    return reply;
  }

  /** The result, as a client would parse it, of a call that must succeed. */
  public JsonNode ok(String tool, Object... keysAndValues) {
    Reply reply = call(tool, arguments(keysAndValues));
    assertThat(reply.error()).as("%s answered %s", tool, reply.text()).isFalse();
    return Json.parse(reply.text());
  }

  /** The error of a call that must fail with this kind. */
  public JsonNode fails(String kind, String tool, Object... keysAndValues) {
    Reply reply = call(tool, arguments(keysAndValues));
    assertThat(reply.error()).as("%s should fail, but answered %s", tool, reply.text()).isTrue();
    assertThat(reply.json().path("kind").asText()).as(reply.text()).isEqualTo(kind);
    return reply.json();
  }

  @Override
  public void close() {
    tools.close();
  }
}
