package io.github.opcuamcp.history.internal.correlate;

import com.google.common.collect.Range;
import io.github.opcuamcp.core.signal.Meaning;
import io.github.opcuamcp.core.signal.Signal;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.core.signal.TimeRange;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.history.internal.timeline.Coverage;
import io.github.opcuamcp.history.internal.timeline.SampleArray;
import io.github.opcuamcp.history.internal.timeline.Scope;
import io.github.opcuamcp.history.internal.timeline.Stretch;
import io.github.opcuamcp.history.internal.timeline.Timeline;
import io.github.opcuamcp.history.internal.timeline.Views;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;

/** A signal over a range, as a line that can be read at any time. */
final class Sampled {
  private final SampleArray series;
  private final Coverage coverage = new Coverage();
  private final Timeline.Pass pass;
  private final long spacing;
  private final boolean sloped;

  Sampled(Signal signal, String argument, TimeRange range, long now, ToolCall call) {
    Meaning.Kind kind = signal.meaning().kind();
    if (kind == Meaning.Kind.TEXT || kind == Meaning.Kind.OTHER) {
      throw ToolException.invalidArgument(
          argument, "must hold a number or a Boolean, and " + Views.holds(signal));
    }
    series = new SampleArray(signal);
    var timeline = new Timeline(signal, range, now);
    pass =
        timeline
            .to(coverage)
            .to(
                new Timeline.Listener() {
                  @Override
                  public void stretch(Stretch stretch) {
                    if (series.size() == 0) {
                      sample(stretch.sample(), Ticks.of(stretch.sample()));
                    }
                  }

                  @Override
                  public void atEnd(DataValue sample, long time) {
                    sample(sample, time);
                  }

                  @Override
                  public void sample(DataValue sample, long time) {
                    series.accept(sample, time);
                    if (series.isSatisfied(true)) {
                      throw ToolException.limitExceeded(
                          argument
                              + " has more than "
                              + SampleArray.MOST
                              + " samples in the range.",
                          "Ask for a shorter range.");
                    }
                  }
                })
            .read(call);
    if (coverage.known().isEmpty()) {
      throw ToolException.invalidArgument(argument, "has no Good value in the range")
          .withHint(signal.samples().emptyNote(range));
    } else if (!series.isNumeric()) {
      throw ToolException.invalidArgument(
          argument, "has values that are no numbers, or integers beyond 2^53");
    }
    long[] pauses =
        IntStream.range(1, series.size())
            .mapToLong(i -> series.time(i) - series.time(i - 1))
            .filter(pause -> pause > 0)
            .sorted()
            .toArray();
    spacing = pauses.length == 0 ? range.length() : pauses[pauses.length / 2];
    // Holding each sample of a polled measurement would delay it by half a period.
    sloped =
        Timeline.isSloped(signal)
            || (Timeline.isUndeclared(signal) && !series.isInteger() && timeline.period() > 0);
  }

  /** The values at even times; NaN where none was Good. Refuses a constant. */
  double[] grid(long start, long step, int count, Scope scope, String argument) {
    double[] grid = new double[count];
    Arrays.setAll(
        grid, i -> scope.isAll() ? at(start + i * step) : within(scope, start + i * step));
    if (Arrays.stream(grid).filter(Double::isFinite).distinct().limit(2).count() < 2) {
      throw ToolException.invalidArgument(
              argument, "is constant in this range, so it has no correlation with anything")
          .withHint("Choose a range in which it moves.");
    }
    return grid;
  }

  /** No line is drawn to a sample from the time that is left out. */
  private double within(Scope scope, long time) {
    int next = series.indexFrom(time + 1);
    Range<Long> span = scope.counted().rangeContaining(time);
    if (span == null
        || next == 0
        || !coverage.known().contains(time)
        || (sloped && !span.contains(series.time(next - 1)))) {
      return Double.NaN;
    }
    return next < series.size() && span.contains(series.time(next))
        ? at(time)
        : series.value(next - 1);
  }

  private double at(long time) {
    int next = series.indexFrom(time + 1);
    if (next == 0 || !coverage.known().contains(time)) {
      return Double.NaN;
    }
    double value = series.value(next - 1);
    if (!sloped || next == series.size() || !series.isGood(next)) {
      return value;
    }
    return value
        + (series.value(next) - value)
            * (double) (time - series.time(next - 1))
            / (double) (series.time(next) - series.time(next - 1));
  }

  long spacing() {
    return spacing;
  }

  Coverage coverage() {
    return coverage;
  }

  Timeline.Pass pass() {
    return pass;
  }
}
