package io.github.opcuamcp.history.internal.summary;

import io.github.opcuamcp.core.internal.platform.history.Gap;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.Sink;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.history.internal.archive.Cadence;
import io.github.opcuamcp.history.internal.reply.Completeness;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/**
 * Turns samples into stretches of time, each sample holding until the next, and keeps what every
 * summary has: counts, first and last values, and gaps.
 */
final class Timeline implements Sink<DataValue> {
  /** What a summary of one kind of value does with the Good samples. */
  interface Analysis {
    /** False for a value that it cannot use, which then counts as a gap. */
    boolean accepts(@Nullable Object value);

    /** A value begins to hold. It is not {@code inRange} if it was carried in from before. */
    void begin(DataValue sample, long time, boolean inRange);

    /** The latest value held for so many ticks. */
    void held(long ticks);

    /** No value holds any more: a gap begins, or else the data ends. */
    void interrupt(long time, boolean dataEnds);

    /** The answer, with lists of at most {@code cap} items. */
    Summary summary(Timeline timeline, int cap, Completeness completeness, List<String> notes);
  }

  private final Signal signal;
  private final Cadence cadence = new Cadence();
  private final TimeRange range;
  private final Analysis analysis;
  private final Capped<Summary.Gap> gaps = new Capped<>();
  private final Deque<Gap> known;
  private final Optional<Slices> slices;
  private Variant current = Variant.NULL_VALUE;
  private long toSkip;
  private @Nullable DataValue carried;
  private @Nullable DataValue atStart;
  private @Nullable DataValue first;
  private @Nullable DataValue last;
  private @Nullable DataValue gapOpener;
  private long gapStart;
  private boolean holding;

  private long now;
  private long count;
  private long goodCount;
  private long atLimit;

  /** Starts with the sample before the range. Skipped samples take its place in turn. */
  Timeline(Signal signal, TimeRange range, long skip, Analysis analysis, Optional<Slices> slices) {
    this.slices = slices;
    this.signal = signal;

    this.range = range;
    this.analysis = analysis;
    toSkip = skip;
    known = new ArrayDeque<>(signal.samples().gaps(range));
    now = range.start();
    carried = signal.samples().lastBefore(range.start()).orElse(null);
  }

  @Override
  public void accept(DataValue sample, long time) {
    if (toSkip > 0 && time == range.start()) {
      toSkip--;
      carried = sample;
      atStart = isGood(sample) ? sample : null;
      return;
    }
    if (count == 0) {
      open(time);
    }
    cadence.add(time);
    atLimit += Statuses.limit(sample.statusCode()).isPresent() ? 1 : 0;
    count++;
    if (step(sample, time, true)) {
      goodCount++;
      first = first == null ? sample : first;
      last = sample;
    }
    if (time == range.start()) {
      atStart = holding ? sample : null;
    }
  }

  /** The sample from before the range holds until the first one in it. */
  private void open(long until) {
    if (carried != null && until > range.start()) {
      atStart = step(carried, range.start(), false) ? carried : null;
    }
  }

  private boolean isGood(DataValue sample) {
    return sample.statusCode().isGood() && analysis.accepts(sample.value().value());
  }

  private boolean step(DataValue sample, long time, boolean inRange) {
    advance(time);
    holding = isGood(sample);
    current = sample.value();
    if (holding) {
      closeGap();
      addKnownGaps(time);
      analysis.begin(sample, time, inRange);
    } else if (gapOpener == null) {
      gapOpener = sample;
      gapStart = time;
      analysis.interrupt(time, false);
    }
    return holding;
  }

  private void advance(long time) {
    if (holding) {
      analysis.held(time - now);
      if (slices.isPresent()) {
        slices.get().held(current, now, time);
      }
    }
    now = time;
  }

  private void closeGap() {
    DataValue opener = gapOpener;
    if (opener != null) {
      String status =
          opener.statusCode().isGood() ? "NoUsableValue" : Statuses.name(opener.statusCode());
      long from = gapStart;
      while (!known.isEmpty() && known.getFirst().start() < now) {
        Gap gap = known.removeFirst();
        if (gap.start() > from) {
          addGap(from, gap.start(), status, Optional.empty());
        }
        addGap(gap.start(), gap.end(), status, Optional.of(gap.cause()));
        from = Math.max(from, gap.end());
      }
      if (from < now || from == gapStart) {
        addGap(from, now, status, Optional.empty());
      }
      gapOpener = null;
    }
  }

  private void addGap(long from, long to, String status, Optional<String> cause) {
    gaps.add(() -> new Summary.Gap(Ticks.text(from), Ticks.text(to), status, cause));
  }

  /** The source's gaps that no Bad sample stood for, such as the time before a recording began. */
  private void addKnownGaps(long until) {
    while (!known.isEmpty() && known.getFirst().end() <= until) {
      Gap gap = known.removeFirst();
      addGap(gap.start(), gap.end(), "BadNoData", Optional.of(gap.cause()));
    }
  }

  /** Lets the last sample hold until a time, which may be its own. */
  void finish(long until) {
    if (count == 0) {
      open(until);
    }
    advance(Math.max(now, until));
    closeGap();
    addKnownGaps(range.end());
    analysis.interrupt(now, true);
  }

  OptionalLong fellSilentBefore(long time) {
    return cadence.fellSilentBefore(
        time, signal.samples(), range.start(), Optional.ofNullable(carried));
  }

  Optional<DataValue> heldAtStart() {
    return Optional.ofNullable(atStart);
  }

  Optional<String> limitNote() {
    return atLimit == 0
        ? Optional.empty()
        : Optional.of(
            atLimit
                + " samples were held at a limit, as by a saturated sensor; the true values may lie beyond.");
  }

  /** The time of the last sample, or after {@link #finish} the end of what was covered. */
  long reached() {
    return now;
  }

  long count() {
    return count;
  }

  long goodCount() {
    return goodCount;
  }

  Capped<Summary.Gap> gaps() {
    return gaps;
  }

  Summary.@Nullable Pause longestPause() {
    long pause = cadence.longestPause();
    return pause == 0
        ? null
        : new Summary.Pause(
            Ticks.text(cadence.pauseEnd() - pause),
            Ticks.text(cadence.pauseEnd()),
            Ticks.seconds(pause));
  }

  Summary.@Nullable Reading valueAtStart() {
    return readingOrNull(atStart);
  }

  Summary.@Nullable Reading first() {
    return readingOrNull(first);
  }

  Summary.@Nullable Reading last() {
    return readingOrNull(last);
  }

  Summary.@Nullable Reading readingOrNull(@Nullable DataValue sample) {
    return sample == null ? null : reading(sample);
  }

  Summary.Reading reading(DataValue sample) {
    return Summary.Reading.of(signal, sample);
  }

  Optional<List<Summary.Interval>> intervals() {
    return slices.map(parts -> parts.intervals(signal, false));
  }
}
