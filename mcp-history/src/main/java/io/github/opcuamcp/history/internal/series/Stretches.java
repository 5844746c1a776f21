package io.github.opcuamcp.history.internal.series;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.github.opcuamcp.core.internal.platform.history.Gap;
import io.github.opcuamcp.core.internal.platform.history.Meaning;
import io.github.opcuamcp.core.internal.platform.history.Outcome;
import io.github.opcuamcp.core.internal.platform.history.Samples;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.Sink;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.history.internal.archive.Cadence;
import io.github.opcuamcp.history.internal.archive.Origin;
import io.github.opcuamcp.history.internal.scan.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** Cuts a range into stretches in which one Good value held. */
public final class Stretches implements Sink<DataValue> {
  /** Takes a stretch. Neighbours may have the same value. */
  @FunctionalInterface
  public interface Listener {
    void held(Variant value, long from, long to);
  }

  /**
   * What a pass found besides the stretches.
   *
   * @param known the time in which a Good value held
   * @param gaps the rest of the range up to now, with causes
   */
  public record Coverage(RangeSet<Long> known, List<Gap> gaps, Outcome outcome, long count) {}

  /** A state or a counter that repeats its value so often is logged by the clock, not on change. */
  private static final int POLLED = 3;

  private final TimeRange range;
  private final Listener listener;
  private final Sink<DataValue> raw;
  private final Cadence cadence = new Cadence();
  private final Spans known = new Spans();
  private @Nullable Variant value;
  private long since;
  private long count;
  private int repeats;

  private Stretches(TimeRange range, Listener listener, Sink<DataValue> raw) {
    this.range = range;
    this.listener = listener;
    this.raw = raw;
    since = range.start();
  }

  public static Coverage read(
      Signal signal, TimeRange range, long now, ToolCall call, Listener listener) {
    return read(signal, range, now, call, listener, (sample, time) -> {});
  }

  /**
   * Reads a range.
   *
   * @param raw gets every sample too, with the one before the range and one at its very end, which
   *     closes a counter's last rise
   */
  public static Coverage read(
      Signal signal,
      TimeRange range,
      long now,
      ToolCall call,
      Listener listener,
      Sink<DataValue> raw) {
    Samples samples = signal.samples();

    List<Gap> causes = samples.gaps(range);
    var pass = new Stretches(range, listener, raw);
    Optional<DataValue> carried = samples.lastBefore(range.start());
    carried.ifPresent(
        sample -> {
          raw.accept(sample, Ticks.of(sample));
          pass.value = usable(sample);
        });
    Outcome outcome =
        samples.stream(
                new TimeRange(range.start(), range.end() + Ticks.PER_MILLI),
                0,
                pass,
                Progress.of(call, range))
            .orTimeout();
    long end = Math.max(pass.since, Math.min(range.end(), now));
    String tail = "no_good_value";
    if (outcome.end() != Outcome.End.EXHAUSTED) {
      tail = "not_read";
    } else if (!Origin.isRecording(signal)
        && (signal.meaning().kind() == Meaning.Kind.NUMBER || pass.repeats >= POLLED)
        && pass.cadence.fellSilentBefore(end, samples, range.start(), carried).isPresent()) {
      tail = "samples_stop";
    } else {
      pass.advance(end);
    }
    RangeSet<Long> unknown = TreeRangeSet.create(List.of(Range.closedOpen(range.start(), end)));
    unknown.removeAll(pass.known.set());
    List<Gap> gaps = new ArrayList<>(causes);
    causes.forEach(gap -> unknown.remove(Range.closedOpen(gap.start(), gap.end())));
    for (Range<Long> hole : unknown.asRanges()) {
      gaps.add(
          new Gap(
              hole.lowerEndpoint(),
              hole.upperEndpoint(),
              hole.upperEndpoint() == end ? tail : "no_good_value"));
    }
    return new Coverage(pass.known.set(), gaps, outcome, pass.count);
  }

  /** Null unless the sample is Good and has a value that is no NaN. */
  static @Nullable Variant usable(DataValue sample) {
    Object value = sample.value().value();
    return sample.statusCode().isGood()
            && value != null
            && !(value instanceof Number number && !Double.isFinite(number.doubleValue()))
        ? sample.value()
        : null;
  }

  @Override
  public void accept(DataValue sample, long time) {
    if (time <= range.end()) {
      raw.accept(sample, time);
      cadence.add(time);
      count += time < range.end() ? 1 : 0;
      advance(time);
      Variant next = usable(sample);
      repeats += repeats < POLLED && next != null && next.equals(value) ? 1 : 0;
      value = next;
    }
  }

  private void advance(long time) {
    if (value != null && time > since) {
      listener.held(value, since, time);
      known.add(since, time);
    }
    since = time;
  }
}
