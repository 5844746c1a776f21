package io.github.opcuamcp.tia.simaticml;

import com.google.inject.Binder;
import io.github.opcuamcp.core.ToolBinder;

/** Binds the offline SimaticML tools. */
public final class SimaticMlTools {
  private SimaticMlTools() {}

  public static void bind(Binder binder, ToolBinder tools) {}
}
