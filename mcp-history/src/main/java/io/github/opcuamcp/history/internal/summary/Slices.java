package io.github.opcuamcp.history.internal.summary;

import com.fasterxml.jackson.databind.node.NullNode;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.history.internal.archive.Numbers;
import io.github.opcuamcp.history.internal.series.Counter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** A range in parts of {@code every_seconds}, with what held in each. */
final class Slices {
  private static final int MOST = 1000;
  private static final int MOST_STATES = 20;

  private static final class Slice {
    private long known;
    private double area;
    private double increase;
    private @Nullable Number least;
    private @Nullable Number greatest;
    private final Map<Variant, Long> states = new LinkedHashMap<>();
  }

  private final TimeRange range;
  private final long width;
  private final List<Slice> slices;
  private final boolean states;

  Slices(TimeRange range, double seconds, boolean states) {
    this.range = range;
    this.states = states;
    width = Math.min(range.length(), Math.round(seconds * Ticks.PER_SECOND));
    if (width <= 0 || (range.length() - 1) / width >= MOST) {
      throw ToolException.invalidArgument(
          "every_seconds",
          "must be at least "
              + (long) Math.ceil(Ticks.seconds(range.length()) / MOST)
              + " for this range, since a reply has at most "
              + MOST
              + " intervals");
    }
    slices = Stream.generate(Slice::new).limit((range.length() - 1) / width + 1).toList();
  }

  private int indexOf(long time) {
    return (int) ((time - range.start()) / width);
  }

  void held(Variant value, long from, long to) {
    for (long start = from; start < to; ) {
      int index = indexOf(start);
      long end = Math.min(to, range.start() + (index + 1) * width);
      Slice slice = slices.get(index);
      slice.known += end - start;
      if (states) {
        if (slice.states.size() < MOST_STATES || slice.states.containsKey(value)) {
          slice.states.merge(value, end - start, Long::sum);
        }
      } else if (value.value() instanceof Number number) {
        slice.area += number.doubleValue() * Ticks.seconds(end - start);
        slice.least =
            slice.least == null || Numbers.compare(number, slice.least) < 0 ? number : slice.least;
        slice.greatest =
            slice.greatest == null || Numbers.compare(number, slice.greatest) > 0
                ? number
                : slice.greatest;
      }
      start = end;
    }
  }

  /**
   * A sample on a boundary tells of the time before it. A rise across a gap needs the gap in one
   * part.
   */
  void counted(Counter.Rise rise) {
    int index = indexOf(rise.time() - 1);
    if (!rise.crossesGap() || indexOf(rise.unknownSince()) == index) {
      slices.get(index).increase += rise.amount();
    }
  }

  List<Summary.Interval> intervals(Signal signal, boolean counter) {
    List<Summary.Interval> intervals = new ArrayList<>();
    for (Slice slice : slices) {
      long start = range.start() + intervals.size() * width;
      long unknown = Math.min(width, range.end() - start) - slice.known;
      Map<String, Double> seconds = new LinkedHashMap<>();
      slice.states.forEach(
          (value, ticks) ->
              seconds.merge(
                  signal.label(value).orElseGet(() -> signal.json(value).asText()),
                  Ticks.seconds(ticks),
                  Double::sum));
      Optional<Slice> measured =
          Optional.of(slice).filter(unused -> !counter && !states && slice.known > 0);
      intervals.add(
          new Summary.Interval(
              Ticks.text(start),
              counter
                  ? Optional.of(
                      slice.known == 0 ? NullNode.getInstance() : Counter.json(slice.increase))
                  : Optional.empty(),
              measured.map(unused -> signal.json(new Variant(slice.least))),
              measured.map(unused -> signal.json(new Variant(slice.greatest))),
              measured
                  .map(unused -> slice.area / Ticks.seconds(slice.known))
                  .filter(Double::isFinite),
              Optional.of(seconds).filter(unused -> states),
              Optional.of(Ticks.seconds(unknown)).filter(unused -> unknown > 0)));
    }
    return intervals;
  }
}
