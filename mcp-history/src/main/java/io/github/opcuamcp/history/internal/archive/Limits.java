package io.github.opcuamcp.history.internal.archive;

import io.github.opcuamcp.core.tool.ToolException;
import java.util.Optional;

/** The limits that a caller has set on a measurement. A value on a limit is within it. */
public record Limits(Optional<Double> low, Optional<Double> high) {
  public Limits {
    if (low.isPresent() && high.isPresent() && low.get() > high.get()) {
      throw ToolException.invalidArgument(
          "low", "must not be above high, as in low 200 and high 230");
    }
  }

  public boolean any() {
    return low.isPresent() || high.isPresent();
  }

  /** 1 above the high limit, -1 below the low one, else 0. */
  public int side(Number value) {
    if (high.isPresent() && value.doubleValue() > inTypeOf(value, high.get())) {
      return 1;
    }
    return low.isPresent() && value.doubleValue() < inTypeOf(value, low.get()) ? -1 : 0;
  }

  /** The Float 0.1 is more than the Double 0.1, yet it is not over a limit of 0.1. */
  private static double inTypeOf(Number value, double limit) {
    return value instanceof Float ? (float) limit : limit;
  }
}
