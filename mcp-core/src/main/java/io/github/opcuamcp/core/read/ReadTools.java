package io.github.opcuamcp.core.read;

import io.github.opcuamcp.core.ToolBinder;

/** Binds the tools of this package. */
public final class ReadTools {
  private ReadTools() {}

  public static void bind(ToolBinder tools) {
    tools.tool(ReadValue.class).tool(ReadValues.class).tool(ReadNode.class);
  }
}
