package io.github.opcuamcp.history.internal.oee;

import com.google.common.collect.RangeSet;
import io.github.opcuamcp.core.signal.Outcome;
import io.github.opcuamcp.core.signal.Samples;
import io.github.opcuamcp.core.signal.Signal;
import io.github.opcuamcp.core.signal.TimeRange;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.history.internal.timeline.Counter;
import io.github.opcuamcp.history.internal.timeline.Coverage;
import io.github.opcuamcp.history.internal.timeline.Timeline;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** What a counter counted, and when. */
final class Parts {
  private final LongStream.Builder times = LongStream.builder();
  private final DoubleStream.Builder amounts = DoubleStream.builder();
  private final Coverage coverage = new Coverage();
  private final Timeline.Pass pass;
  private double inGaps;
  private int doubtful;

  Parts(Signal signal, String argument, TimeRange range, long now, ToolCall call) {
    var counter = new Counter(range.start(), this::add);
    pass = new Timeline(signal, range, now).to(counter).to(coverage).read(call);
    counter.finish(
        pass.outcome().end() == Outcome.End.EXHAUSTED ? signal.samples() : Samples.of(List.of()),
        now);
    counter.requireCounting(argument, signal);
  }

  private void add(Counter.Rise rise) {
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

  Coverage coverage() {
    return coverage;
  }

  Timeline.Pass pass() {
    return pass;
  }
}
