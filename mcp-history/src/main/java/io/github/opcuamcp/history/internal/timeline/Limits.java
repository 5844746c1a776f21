package io.github.opcuamcp.history.internal.timeline;

import static java.util.Objects.requireNonNull;

import io.github.opcuamcp.core.tool.ToolException;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The limits that a caller has set on a measurement. A value on a limit is within it. */
public record Limits(Optional<Double> low, Optional<Double> high) {
  public Limits {
    if (low.isPresent() && high.isPresent() && low.get() > high.get()) {
      throw ToolException.invalidArgument(
          "low", "must not be above high, as in low 200 and high 230");
    }
  }

  /** Where a value lies. */
  public enum Side {
    LOW,
    WITHIN,
    HIGH,
    /** So near a limit that the deadband hides on which side. */
    UNDECIDED
  }

  /** Takes the parts of a stretch, in order. */
  public interface Parts {
    void accept(Side side, long from, long to);
  }

  /** Cuts a stretch where it passes a limit. */
  public void split(Stretch stretch, boolean sloped, double deadband, Parts parts) {
    if (!sloped || stretch.isLevel()) {
      parts.accept(
          side((Number) requireNonNull(stretch.value().value()), deadband),
          stretch.from(),
          stretch.to());
      return;
    }
    long[] cuts =
        LongStream.concat(
                LongStream.of(stretch.from(), stretch.to()),
                Stream.concat(low.stream(), high.stream())
                    .flatMapToDouble(limit -> DoubleStream.of(limit - deadband, limit + deadband))
                    .mapToLong(stretch::passes))
            .distinct()
            .sorted()
            .toArray();
    for (int i = 1; i < cuts.length; i++) {
      parts.accept(
          side((stretch.at(cuts[i - 1], true) + stretch.at(cuts[i], true)) / 2, deadband),
          cuts[i - 1],
          cuts[i]);
    }
  }

  public boolean any() {
    return low.isPresent() || high.isPresent();
  }

  public Side side(Number value, double deadband) {
    double number = value.doubleValue();
    if (deadband > 0
        && Stream.concat(low.stream(), high.stream())
            .anyMatch(limit -> Math.abs(number - limit) <= deadband)) {
      return Side.UNDECIDED;
    }
    if (high.isPresent() && number > inTypeOf(value, high.get())) {
      return Side.HIGH;
    }
    return low.isPresent() && number < inTypeOf(value, low.get()) ? Side.LOW : Side.WITHIN;
  }

  public boolean isOnALimit(Number value) {
    return (low.isPresent() && value.doubleValue() == inTypeOf(value, low.get()))
        || (high.isPresent() && value.doubleValue() == inTypeOf(value, high.get()));
  }

  /** The Float 0.1 is more than the Double 0.1, yet it is not over a limit of 0.1. */
  private static double inTypeOf(Number value, double limit) {
    return value instanceof Float ? (float) limit : limit;
  }
}
