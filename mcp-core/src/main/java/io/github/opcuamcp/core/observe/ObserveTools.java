package io.github.opcuamcp.core.observe;

import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.internal.Internal;

/** Binds the tools of this package. */
@Internal
public final class ObserveTools {
  private ObserveTools() {}

  public static void bind(ToolBinder tools) {
    tools.tool(WatchValues.class).tool(ListAlarms.class);
  }
}
