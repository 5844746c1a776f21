package io.github.opcuamcp.history.internal.aggregate;

import com.google.common.math.StatsAccumulator;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.history.internal.timeline.Numbers;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.jspecify.annotations.Nullable;

/** What is kept of one interval's samples. The numeric fields count Good samples only. */
final class Tally {
  final StatsAccumulator numbers = new StatsAccumulator();
  final Extreme minimum = new Extreme(-1);
  final Extreme maximum = new Extreme(1);
  long count;
  long good;
  long bad;
  @Nullable DataValue first;
  @Nullable DataValue last;
  boolean firstIsGood;
  boolean lastIsGood;
  Number firstNumber = 0;
  Number lastNumber = 0;

  /** Value times seconds under the usable samples, and the ticks that this covers. */
  double area;

  long covered;
  long goodTicks;
  long silentTicks;

  void add(DataValue sample, long time, boolean isGood, boolean isBad) {
    if (count++ == 0) {
      first = sample;
      firstIsGood = isGood;
    }
    last = sample;
    lastIsGood = isGood;
    good += isGood ? 1 : 0;
    bad += isBad ? 1 : 0;
    if (isGood && sample.value().value() instanceof Number number) {
      firstNumber = numbers.count() == 0 ? number : firstNumber;
      lastNumber = number;
      numbers.add(number.doubleValue());
      minimum.offer(number, time);
      maximum.offer(number, time);
    }
  }

  /** The first sample with the least or the greatest value. */
  static final class Extreme {
    private final int sign;
    Number value = 0;
    long time = Ticks.NONE;
    boolean tied;

    Extreme(int sign) {
      this.sign = sign;
    }

    void offer(Number candidate, long at) {
      int order = time == Ticks.NONE ? 1 : sign * Numbers.compare(candidate, value);
      if (order > 0) {
        value = candidate;
        time = at;
      }
      tied = order == 0 || (tied && order < 0);
    }
  }
}
