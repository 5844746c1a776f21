package io.github.opcuamcp.history.internal.aggregate;

import io.github.opcuamcp.core.signal.Configuration;
import io.github.opcuamcp.core.signal.Ticks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/**
 * The line through a variable's usable samples. As they stream by, it fixes the bounding value at
 * each boundary (OPC 10000-13, 3.1.8) and adds the area under it to each interval.
 */
final class Curve {
  static final StatusCode UNCERTAIN = new StatusCode(StatusCodes.Uncertain_DataSubNormal);

  /**
   * The value at a boundary.
   *
   * @param extrapolated true past the last usable sample
   */
  record Bound(Variant value, StatusCode status, boolean raw, boolean extrapolated) {}

  private record Point(long time, DataValue sample) {
    double value() {
      return sample.value().value() instanceof Number number ? number.doubleValue() : Double.NaN;
    }

    boolean isGood() {
      return sample.statusCode().isGood();
    }
  }

  private final Intervals intervals;
  private final Configuration configuration;
  private final List<Tally> tallies;
  private final List<Optional<Bound>> bounds = new ArrayList<>();
  private @Nullable Point previous;
  private @Nullable Point beforePrevious;
  private long badSince = Long.MAX_VALUE;

  Curve(Intervals intervals, Configuration configuration, List<Tally> tallies) {
    this.intervals = intervals;
    this.configuration = configuration;
    this.tallies = tallies;
  }

  /** How many intervals have both their bounds, so that no later sample can change them. */
  int settled() {
    return Math.max(0, bounds.size() - 1);
  }

  /** Empty before the first usable sample. */
  Optional<Bound> bound(int boundary) {
    return bounds.get(boundary);
  }

  void bad(long time) {
    badSince = Math.min(badSince, time);
  }

  void usable(DataValue sample, long time) {
    var next = new Point(time, sample);
    Point from = previous;
    while (bounds.size() <= tallies.size() && intervals.boundary(bounds.size()) <= time) {
      long at = intervals.boundary(bounds.size());
      if (at == time) {
        bounds.add(Optional.of(new Bound(sample.value(), sample.statusCode(), true, false)));
      } else {
        bounds.add(from == null ? Optional.empty() : Optional.of(between(from, next, at)));
      }
    }
    if (from != null && time > from.time()) {
      integrate(from, configuration.stepped() ? 0 : slope(from, next), time);
      beforePrevious = from;
    }
    previous = next;
    badSince = Long.MAX_VALUE;
  }

  /** The last value held up to this time. */
  void hold(long time) {
    Point from = previous;
    if (from != null) {
      usable(from.sample(), time);
    }
  }

  /** The last value held until just before this time, and the line has a hole from there. */
  void cut(long time) {
    Point from = previous;
    if (from != null) {
      while (bounds.size() <= tallies.size() && intervals.boundary(bounds.size()) < time) {
        bounds.add(Optional.of(between(from, from, intervals.boundary(bounds.size()))));
      }
      integrate(from, 0, time);
    }
    previous = null;
    beforePrevious = null;
  }

  /** Extends the line past the last usable sample. */
  void finish() {
    Point from = previous;
    double slope =
        from != null
                && beforePrevious != null
                && configuration.slopedExtrapolation()
                && !configuration.stepped()
            ? slope(beforePrevious, from)
            : 0;
    while (bounds.size() <= tallies.size()) {
      long at = intervals.boundary(bounds.size());
      bounds.add(
          from == null
              ? Optional.empty()
              : Optional.of(new Bound(valueAt(from, slope, at), UNCERTAIN, false, true)));
    }
    if (from != null) {
      integrate(from, slope, intervals.range().end());
    }
  }

  private Bound between(Point from, Point to, long at) {
    boolean stepped = configuration.stepped();
    boolean good =
        from.isGood() && (stepped ? badSince > at : to.isGood() && badSince == Long.MAX_VALUE);
    return new Bound(
        valueAt(from, stepped ? 0 : slope(from, to), at),
        good ? StatusCode.GOOD : UNCERTAIN,
        false,
        false);
  }

  private static double slope(Point from, Point to) {
    return (to.value() - from.value()) / Ticks.seconds(to.time() - from.time());
  }

  private static Variant valueAt(Point from, double slope, long at) {
    return slope == 0
        ? from.sample().value()
        : new Variant(from.value() + slope * Ticks.seconds(at - from.time()));
  }

  private void integrate(Point from, double slope, long until) {
    intervals.split(
        from.time(),
        until,
        (index, start, end) -> {
          double middle = Ticks.seconds(start - from.time()) + Ticks.seconds(end - start) / 2;
          Tally tally = tallies.get(index);
          tally.area += (from.value() + slope * middle) * Ticks.seconds(end - start);
          tally.covered += end - start;
        });
  }
}
