package io.github.opcuamcp.history;

import com.google.inject.Binder;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.ToolBinder;

/** The profile {@code history}. */
public record HistoryPack() implements Pack {
  @Override
  public void configure(Binder binder) {
    ToolBinder.in(binder, "history").withSessions();
  }
}
