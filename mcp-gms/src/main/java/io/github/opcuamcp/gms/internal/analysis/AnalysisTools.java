package io.github.opcuamcp.gms.internal.analysis;

import io.github.opcuamcp.core.ToolBinder;

/** Binds the tools of this package. */
public final class AnalysisTools {
  private AnalysisTools() {}

  public static void bind(ToolBinder tools) {
    tools.tool(AnalyzeResults.class);
  }
}
