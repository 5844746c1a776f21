package io.github.opcuamcp.core.read;

import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.internal.Internal;

/** Binds the tools of this package. */
@Internal
public final class ReadTools {
  private ReadTools() {}

  public static void bind(ToolBinder tools) {
    tools.tool(ReadValue.class).tool(ReadValues.class).tool(ReadNode.class);
  }
}
