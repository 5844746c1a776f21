package io.github.opcuamcp.tia.simaticml;

import com.google.inject.Binder;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.ToolBinder;

/** The offline tools alone, so that no test of theirs can reach a bridge. */
public record OfflinePack() implements Pack {
  @Override
  public void configure(Binder binder) {
    SimaticMlTools.bind(binder, ToolBinder.in(binder, "tia"));
  }
}
