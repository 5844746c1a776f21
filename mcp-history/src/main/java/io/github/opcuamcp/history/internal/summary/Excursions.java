package io.github.opcuamcp.history.internal.summary;

import static java.util.Objects.requireNonNull;

import io.github.opcuamcp.core.signal.Gap;
import io.github.opcuamcp.core.signal.Signal;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.history.internal.timeline.Limits;
import io.github.opcuamcp.history.internal.timeline.Numbers;
import io.github.opcuamcp.history.internal.timeline.Stretch;
import io.github.opcuamcp.history.internal.timeline.Timeline;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/**
 * The times that a measurement spent beyond its limits, by one reading of the time between samples.
 */
final class Excursions implements Timeline.Listener, Limits.Parts {
  private final Signal signal;
  private final Limits limits;
  private final boolean sloped;
  private final double deadband;
  private final Capped<Summary.Excursion> found = new Capped<>();
  private Limits.Side side = Limits.Side.WITHIN;
  private long start;
  private long reached;
  private long ticks;
  private long undecided;
  private Number peak = 0;
  private long peakTime;
  private @Nullable Stretch current;

  Excursions(Signal signal, Limits limits, boolean sloped, double deadband) {
    this.signal = signal;
    this.limits = limits;
    this.sloped = sloped;
    this.deadband = deadband;
  }

  /** A sample beyond a limit is an excursion, even if it holds for no time. */
  @Override
  public void sample(DataValue sample, long time) {
    if (Timeline.isUsable(sample, true) && sample.value().value() instanceof Number value) {
      enter(limits.side(value, deadband), time, value);
      reached = time;
    }
  }

  @Override
  public void stretch(Stretch stretch) {
    current = stretch;
    limits.split(stretch, sloped, deadband, this);
  }

  @Override
  public void accept(Limits.Side part, long from, long to) {
    Stretch stretch = requireNonNull(current);
    enter(
        part,
        from,
        sloped && from != Ticks.of(stretch.sample())
            ? Double.valueOf(stretch.at(from, true))
            : (Number) requireNonNull(stretch.value().value()));
    undecided += part == Limits.Side.UNDECIDED ? to - from : 0;
    reached = to;
  }

  @Override
  public void gap(Gap gap, String status) {
    end(gap.start(), gap.cause().equals(Gap.SAMPLES_STOP) || gap.cause().equals(Gap.NOT_READ));
  }

  private void enter(Limits.Side next, long time, Number value) {
    boolean crossed = next != side;
    if (crossed) {
      end(time, false);
      side = next;
      start = time;
    }
    if (isBeyond()
        && (crossed || (side == Limits.Side.HIGH ? 1 : -1) * Numbers.compare(value, peak) > 0)) {
      peak = value;
      peakTime = time;
    }
  }

  private boolean isBeyond() {
    return side == Limits.Side.HIGH || side == Limits.Side.LOW;
  }

  private void end(long time, boolean dataEnds) {
    if (isBeyond()) {
      ticks += time - start;
      found.add(
          () ->
              new Summary.Excursion(
                  Ticks.instant(start),
                  Ticks.instant(time),
                  signal.json(new Variant(peak)),
                  side == Limits.Side.HIGH ? "high" : "low",
                  Ticks.instant(peakTime),
                  Ticks.seconds(time - start),
                  dataEnds));
    }
    side = Limits.Side.WITHIN;
  }

  void finish() {
    end(reached, true);
  }

  Capped<Summary.Excursion> found() {
    return found;
  }

  double seconds() {
    return Ticks.seconds(ticks);
  }

  double undecidedSeconds() {
    return Ticks.seconds(undecided);
  }

  /** True between excursions. */
  boolean isCalm() {
    return side == Limits.Side.WITHIN;
  }
}
