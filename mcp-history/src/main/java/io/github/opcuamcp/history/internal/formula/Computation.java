package io.github.opcuamcp.history.internal.formula;

import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.core.signal.TimeRange;
import io.github.opcuamcp.core.tool.ToolCall;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/**
 * A formula's values over one range: one at each change of an operand, and where a sloped one
 * passes a limit.
 */
final class Computation {
  private final Term term;
  private final List<Track> tracks;
  private final boolean condition;
  private final boolean sloped;
  private final List<Term.Applied> edges;
  private final double[] inputs;
  private final LongStream.Builder times = LongStream.builder();
  private final DoubleStream.Builder values = DoubleStream.builder();
  private double last = Double.NaN;
  private long lastTime = Ticks.NONE;

  /** NaN stands for a value that is not known. */
  static final class Values {
    private final TimeRange range;
    private final long[] times;
    private final double[] values;

    Values(TimeRange range, long[] times, double[] values) {
      this.range = range;
      this.times = times;
      this.values = values;
    }

    TimeRange range() {
      return range;
    }

    long[] times() {
      return times;
    }

    double[] values() {
      return values;
    }
  }

  Computation(Term term, List<Track> tracks, boolean condition, boolean sloped) {
    this.term = term;
    this.tracks = tracks;
    this.condition = condition;
    this.sloped = sloped;
    inputs = new double[tracks.size()];
    edges =
        term.all().filter(Term.Applied.class::isInstance).map(Term.Applied.class::cast).toList();
  }

  Values over(TimeRange range, ToolCall call) {
    long pieces = 0;
    for (long from = range.start(), to; from < range.end(); from = to) {
      to = range.end();
      boolean moving = false;
      for (int i = 0; i < inputs.length; i++) {
        to = Math.min(to, tracks.get(i).moveTo(from));
        moving |= tracks.get(i).isMoving();
      }
      if (moving) {
        moving(from, to);
      } else {
        emit(from, term.of(at(from)));
        hold(to);
      }
      if (++pieces % 65_536 == 0) {
        call.checkpoint();
      }
    }
    return new Values(range, times.build().toArray(), values.build().toArray());
  }

  private double[] at(long time) {
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = tracks.get(i).at(time);
    }
    return inputs;
  }

  private void moving(long from, long to) {
    NavigableSet<Long> cuts = new TreeSet<>(List.of(to));
    for (Term.Applied edge : edges) {
      double side = Math.signum(edge.edge(at(from)));
      if (side * edge.edge(at(to)) < 0) {
        long low = from;
        long high = to;
        while (high - low > 1) {
          long middle = low + (high - low) / 2;
          if (side * edge.edge(at(middle)) > 0) {
            low = middle;
          } else {
            high = middle;
          }
        }
        cuts.add(high);
      }
    }
    long start = from;
    for (long end : cuts) {
      // On the limit itself, a condition is not yet what it will be.
      emit(
          start, term.of(at(condition ? start + (end - start) / 2 : Math.min(start + 1, end - 1))));
      if (sloped) {
        emit(end - 1, term.of(at(end - 1)));
      }
      start = end;
    }
  }

  /** A sloped result must not slide toward the next step of a held operand. */
  private void hold(long until) {
    if (sloped) {
      emit(until - 1, last);
    }
  }

  private void emit(long time, double value) {
    double result = condition && !Double.isNaN(value) ? (value != 0 ? 1 : 0) : value;
    boolean same = Double.compare(result, last) == 0;
    if (time > lastTime
        && !(same && lastTime != Ticks.NONE && (condition || Double.isNaN(result)))) {
      times.add(time);
      values.add(result);
      last = result;
      lastTime = time;
    }
  }
}
