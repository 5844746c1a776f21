package io.github.opcuamcp.tia;

import com.google.inject.Binder;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.tia.simaticml.SimaticMlTools;

/** The profile {@code tia}. */
public record TiaPack() implements Pack {
  @Override
  public void configure(Binder binder) {
    SimaticMlTools.bind(binder, ToolBinder.in(binder, "tia"));
  }
}
