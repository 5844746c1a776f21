package io.github.opcuamcp.history.internal.correlate;

import io.github.opcuamcp.core.internal.platform.history.Meaning;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.history.internal.archive.Origin;
import io.github.opcuamcp.history.internal.series.Series;
import io.github.opcuamcp.history.internal.series.Stretches;
import io.github.opcuamcp.history.internal.series.Views;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A signal over a range, as a line that can be read at any time. */
final class Sampled {
  private final Series series;
  private final Stretches.Coverage coverage;
  private final long spacing;
  private final boolean sloped;

  Sampled(Signal signal, String argument, TimeRange range, long now, ToolCall call) {
    Meaning.Kind kind = signal.meaning().kind();
    if (kind == Meaning.Kind.TEXT || kind == Meaning.Kind.OTHER) {
      throw ToolException.invalidArgument(
          argument, "must hold a number or a Boolean, and " + Views.holds(signal));
    }
    series = new Series(signal);
    coverage =
        Stretches.read(
            signal,
            range,
            now,
            call,
            (value, from, to) -> {},
            (sample, time) -> {
              series.accept(sample, time);
              if (series.isSatisfied(true)) {
                throw ToolException.limitExceeded(
                    argument + " has more than " + Series.MOST + " samples in the range.",
                    "Ask for a shorter range.");
              }
            });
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
        kind == Meaning.Kind.NUMBER
            && !series.isInteger()
            && !Origin.isRecording(signal)
            && pauses.length >= 10
            && pauses[pauses.length * 9 / 10] <= 1.5 * spacing;
  }

  /** The values at even times; NaN where none was Good. Refuses a constant. */
  double[] grid(long start, long step, int count, String argument) {
    double[] grid = new double[count];
    Arrays.setAll(grid, i -> at(start + i * step));
    if (Arrays.stream(grid).filter(Double::isFinite).distinct().limit(2).count() < 2) {
      throw ToolException.invalidArgument(
              argument, "is constant in this range, so it has no correlation with anything")
          .withHint("Choose a range in which it moves.");
    }
    return grid;
  }

  private double at(long time) {
    int next = series.indexFrom(time + 1);
    if (next == 0 || !coverage.known().contains(time)) {
      return Double.NaN;
    }
    double value = series.value(next - 1);
    if (!sloped) {
      return value;
    }
    long since = time - series.time(next - 1);
    long pause = next < series.size() ? series.time(next) - series.time(next - 1) : Long.MAX_VALUE;
    if (pause > 3 * spacing || !series.isGood(next)) {
      return since <= spacing ? value : Double.NaN;
    }
    return value + (series.value(next) - value) * since / pause;
  }

  long spacing() {
    return spacing;
  }

  Stretches.Coverage coverage() {
    return coverage;
  }
}
