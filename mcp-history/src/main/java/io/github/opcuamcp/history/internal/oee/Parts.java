package io.github.opcuamcp.history.internal.oee;

import com.google.common.collect.RangeSet;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.history.internal.series.Counter;
import io.github.opcuamcp.history.internal.series.Stretches;
import java.util.PrimitiveIterator;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** What a counter counted, and when. */
final class Parts {
  private final LongStream.Builder times = LongStream.builder();
  private final DoubleStream.Builder amounts = DoubleStream.builder();
  private final Stretches.Coverage coverage;
  private double inGaps;
  private int doubtful;

  Parts(Signal counter, TimeRange range, long now, ToolCall call) {
    coverage =
        Stretches.read(
            counter,
            range,
            now,
            call,
            (value, from, to) -> {},
            new Counter(rise -> add(rise, range)));
  }

  private void add(Counter.Rise rise, TimeRange range) {
    if (rise.time() <= range.start()) {
      return;
    }
    doubtful += rise.step() == Counter.Step.DOUBTFUL ? 1 : 0;
    if (rise.crossesGap()) {
      inGaps += rise.amount();
    } else {
      times.add(rise.time());
      amounts.add(rise.amount());
    }
  }

  /** The parts that were finished in these times. It can be asked once. */
  double within(RangeSet<Long> known) {
    PrimitiveIterator.OfLong time = times.build().iterator();
    double sum = 0;
    for (double amount : amounts.build().toArray()) {
      if (known.contains(time.nextLong() - 1)) {
        sum += amount;
      } else {
        inGaps += amount;
      }
    }
    return sum;
  }

  /** After {@link #within}, what that left out. */
  double inGaps() {
    return inGaps;
  }

  int doubtful() {
    return doubtful;
  }

  Stretches.Coverage coverage() {
    return coverage;
  }
}
