package io.github.opcuamcp.core.observe;

import io.github.opcuamcp.core.ToolBinder;

/** Binds the tools of this package. */
public final class ObserveTools {
  private ObserveTools() {}

  public static void bind(ToolBinder tools) {
    tools.tool(WatchValues.class).tool(ListAlarms.class);
  }
}
