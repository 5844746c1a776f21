package io.github.opcuamcp.tia.internal.bridge.spec;

import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.Resource;
import io.github.opcuamcp.core.tool.ToolCall;
import java.util.Map;

/** Binds the project spec's offline tools and its schema resource. */
public final class SpecTools {
  /** Describes a tool's {@code spec} argument. */
  public static final String SPEC_DOC =
      "The project spec: {project:{name}, devices:[{name, typeIdentifier, role}], network, tags, blocks, ...}. Its JSON Schema is the resource "
          + SpecSchema.URI
          + ".";

  private SpecTools() {}

  public static void bind(ToolBinder tools) {
    tools.tool(ValidateSpec.class).tool(PlanSpec.class).resource(SchemaResource.class);
  }

  static final class SchemaResource implements Resource {
    @Override
    public Spec spec() {
      return new Spec(
          SpecSchema.URI,
          "tia-project-spec",
          "The JSON Schema of a TIA Portal project spec.",
          "application/schema+json");
    }

    @Override
    public String read(Map<String, String> variables, ToolCall call) {
      return Json.write(SpecSchema.schema());
    }
  }
}
