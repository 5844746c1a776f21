package io.github.opcuamcp.core.internal.browse;

import io.github.opcuamcp.core.ToolBinder;

/** Binds the tools of this package. */
public final class BrowseTools {
  private BrowseTools() {}

  public static void bind(ToolBinder tools) {
    tools.tool(FindNodes.class).tool(BrowseAll.class);
  }
}
