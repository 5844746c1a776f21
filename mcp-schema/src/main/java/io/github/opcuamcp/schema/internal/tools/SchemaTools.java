package io.github.opcuamcp.schema.internal.tools;

import com.google.inject.Binder;
import com.google.inject.Scopes;
import io.github.opcuamcp.core.ToolBinder;

/** Binds the pack's tools and their collaborators. */
public final class SchemaTools {
  private SchemaTools() {}

  public static void bind(Binder binder, ToolBinder tools) {
    binder.bind(Catalogs.class).in(Scopes.SINGLETON);
    binder.bind(Artifacts.class).in(Scopes.SINGLETON);
    tools
        .tool(ListTypes.class)
        .tool(InspectType.class)
        .tool(LoadTypes.class)
        .tool(Generate.class)
        .tool(GeneratePubSub.class)
        .tool(GenerateOpenApi.class)
        .tool(Validate.class)
        .configuration(SchemaConfiguration.class);
  }
}
