package io.github.opcuamcp.core.signal;

import com.google.common.collect.Lists;
import java.util.List;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;

/** See {@link Samples#of}. */
record ListedSamples(List<DataValue> inOrder) implements Samples {
  @Override
  public Outcome scan(TimeRange range, long skip, int pageSize, Sink<DataValue> sink, Watch watch) {
    var reached = new Position(range.start(), 0);
    long given = 0;
    for (DataValue sample : range.direction() > 0 ? inOrder : Lists.reverse(inOrder)) {
      long time = Ticks.of(sample);
      if (range.contains(time)) {
        if (given > 0 && given % pageSize == 0 && sink.isSatisfied(true)) {
          return new Outcome(Outcome.End.SATISFIED, reached, true, true, 0, true);
        }
        reached = new Position(time, time == reached.time() ? reached.skip() + 1 : 1);
        if (time != range.start() || reached.skip() > skip) {
          sink.accept(sample, time);
          given++;
        }
      }
    }
    return new Outcome(Outcome.End.EXHAUSTED, reached, given > 0, true, 0, false);
  }
}
