package io.github.opcuamcp.history.internal.timeline;

import com.google.common.primitives.Longs;
import io.github.opcuamcp.core.signal.Ticks;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/**
 * A time in which a signal is known, from one Good sample to the next. A {@link Timeline} uses one
 * object for all, so do not keep it.
 */
public final class Stretch {
  private DataValue sample = new DataValue(Variant.NULL_VALUE);
  private long from;
  private long to;
  private double held;
  private long origin;
  private double slope;

  /** {@code toward} is the next sample's value, or NaN where no line leads to it. */
  void set(DataValue holding, long since, double toward, long next) {
    sample = holding;
    origin = since;
    held = holding.value().value() instanceof Number number ? number.doubleValue() : Double.NaN;
    slope = Double.isNaN(toward) || next == since ? 0 : (toward - held) / (double) (next - since);
  }

  Stretch during(long start, long end) {
    from = start;
    to = end;
    return this;
  }

  /** The sample that holds. It may be from before the range. */
  public DataValue sample() {
    return sample;
  }

  public Variant value() {
    return sample.value();
  }

  public long from() {
    return from;
  }

  public long to() {
    return to;
  }

  /** A number's value at a time, as held or on the line to the next sample. */
  public double at(long time, boolean sloped) {
    return sloped ? held + slope * (double) (time - origin) : held;
  }

  /** Value times seconds, over a part of it. */
  public double area(long start, long end, boolean sloped) {
    return (at(start, sloped) + at(end, sloped)) / 2 * Ticks.seconds(end - start);
  }

  /** When the line to the next sample passes a value, kept within the stretch. */
  long passes(double level) {
    return Longs.constrainToRange(origin + Math.round((level - held) / slope), from, to);
  }

  public boolean isLevel() {
    return slope == 0;
  }
}
