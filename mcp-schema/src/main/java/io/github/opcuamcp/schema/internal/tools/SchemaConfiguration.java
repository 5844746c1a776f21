package io.github.opcuamcp.schema.internal.tools;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.ConfigurationSection;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.schema.model.SchemaLimits;
import io.github.opcuamcp.schema.model.TypeResolver;
import jakarta.inject.Inject;

/** Shows the limits, and which models are registered. */
final class SchemaConfiguration implements ConfigurationSection {
  private final SchemaLimits limits;
  private final TypeResolver resolver;

  @Inject
  SchemaConfiguration(SchemaLimits limits, TypeResolver resolver) {
    this.limits = limits;
    this.resolver = resolver;
  }

  @Override
  public String name() {
    return "schemas";
  }

  @Override
  public JsonNode describe() {
    return Json.object()
        .put("maxTypes", limits.maxTypes())
        .put("maxFieldsPerType", limits.maxFieldsPerType())
        .put("maxDepth", limits.maxDepth())
        .put("maxSchemaBytes", limits.maxSchemaBytes())
        .put("operationTimeoutMs", limits.operationTimeout().toMillis())
        .set("registeredNamespaces", Json.of(resolver.namespaces()));
  }
}
