package io.github.opcuamcp.schema;

import com.google.inject.Binder;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.ToolBinder;

/** The profile {@code schemas}. */
public record SchemaPack() implements Pack {
  @Override
  public void configure(Binder binder) {
    ToolBinder.in(binder, "schemas").withSessions();
  }
}
