package io.github.opcuamcp.core.internal.call.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.call.BoundTool;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolSpec;

/** A tool as {@code tools/list} shows it. */
public final class ToolListing {
  private ToolListing() {}

  public static JsonNode of(BoundTool<?, ?> tool) {
    ToolSpec spec = tool.spec();
    ObjectNode json =
        Json.object()
            .put("name", spec.name())
            .put("title", spec.title())
            .put("description", spec.description());
    json.set("inputSchema", tool.inputSchema());
    json.set("outputSchema", tool.outputSchema());
    json.putObject("annotations")
        .put("title", spec.title())
        .put("readOnlyHint", spec.isReadOnly())
        .put("destructiveHint", spec.isDestructive())
        .put("idempotentHint", spec.idempotent())
        .put("openWorldHint", spec.openWorld());
    return json;
  }
}
