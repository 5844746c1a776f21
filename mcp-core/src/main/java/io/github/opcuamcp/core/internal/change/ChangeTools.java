package io.github.opcuamcp.core.internal.change;

import io.github.opcuamcp.core.ToolBinder;

/** Binds the tools of this package. */
public final class ChangeTools {
  private ChangeTools() {}

  public static void bind(ToolBinder tools) {
    tools.tool(WriteValue.class).tool(CallMethod.class);
  }
}
