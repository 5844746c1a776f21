package io.github.opcuamcp.tia.simaticml;

import com.google.inject.Binder;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.tia.spec.SpecTools;

/** Binds the tools that need no bridge: those for SimaticML and for the project spec. */
public final class SimaticMlTools {
  private SimaticMlTools() {}

  public static void bind(Binder binder, ToolBinder tools) {
    SpecTools.bind(tools);
  }
}
