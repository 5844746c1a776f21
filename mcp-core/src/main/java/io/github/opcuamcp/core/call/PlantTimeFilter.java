package io.github.opcuamcp.core.call;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.json.PlantTime;
import jakarta.inject.Inject;
import java.util.function.Supplier;

/** Makes a tool that fills its reply leave room for the offsets that its times will get. */
@Internal
public final class PlantTimeFilter implements ToolFilter {
  private final PlantTime time;

  @Inject
  PlantTimeFilter(PlantTime time) {
    this.time = time;
  }

  @Override
  public Reply filter(Invocation invocation, Supplier<Reply> next) {
    if (invocation.call() instanceof RunningCall call) {
      call.measureIn(time);
    }
    return next.get();
  }
}
