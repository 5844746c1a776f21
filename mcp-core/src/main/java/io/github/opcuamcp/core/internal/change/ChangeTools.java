package io.github.opcuamcp.core.internal.change;

import com.google.inject.Binder;
import io.github.opcuamcp.core.ToolBinder;

/** Binds the tools of this package. */
public final class ChangeTools {
  private ChangeTools() {}

  public static void bind(Binder binder, ToolBinder tools) {
    binder.bind(KeptOutputs.class);
    tools.tool(WriteValue.class).tool(CallMethod.class);
  }
}
