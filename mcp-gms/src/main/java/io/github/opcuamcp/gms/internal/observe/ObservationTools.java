package io.github.opcuamcp.gms.internal.observe;

import io.github.opcuamcp.core.ToolBinder;

/** Binds the tools of this package. */
public final class ObservationTools {
  private ObservationTools() {}

  public static void bind(ToolBinder tools) {
    tools.tool(Observe.class);
  }
}
