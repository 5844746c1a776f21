package io.github.opcuamcp.gms;

import com.google.inject.Binder;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.ToolBinder;

/** The profile {@code gms}. */
public record GmsPack() implements Pack {
  @Override
  public void configure(Binder binder) {
    ToolBinder.in(binder, "gms").withSessions();
  }
}
