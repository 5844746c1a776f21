package io.github.opcuamcp.history.internal.summary;

import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.history.internal.archive.Meaning;
import io.github.opcuamcp.history.internal.archive.Signal;
import io.github.opcuamcp.history.internal.reply.Completeness;
import io.github.opcuamcp.history.internal.scan.Sink;
import io.github.opcuamcp.history.internal.scan.Ticks;
import io.github.opcuamcp.history.internal.scan.TimeRange;
import java.util.List;
import java.util.OptionalLong;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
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

  private static final int STEADY_SAMPLES = 30;
  private static final int SILENT_PAUSES = 10;

  private final Signal signal;
  private final Meaning meaning;
  private final TimeRange range;
  private final Analysis analysis;
  private final Capped<Summary.Gap> gaps = new Capped<>();
  private long toSkip;
  private @Nullable DataValue carried;
  private @Nullable DataValue atStart;
  private @Nullable DataValue first;
  private @Nullable DataValue last;
  private @Nullable DataValue gapOpener;
  private long gapStart;
  private boolean holding;
  private long firstTime;
  private long now;
  private long count;
  private long goodCount;
  private long pauseEnd;
  private long longestPause;

  /** Starts with the sample before the range. Skipped samples take its place in turn. */
  Timeline(Signal signal, Meaning meaning, TimeRange range, long skip, Analysis analysis) {
    this.signal = signal;
    this.meaning = meaning;
    this.range = range;
    this.analysis = analysis;
    toSkip = skip;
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
      firstTime = time;
      open(time);
    } else if (time - now > longestPause) {
      longestPause = time - now;
      pauseEnd = time;
    }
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
    if (holding) {
      closeGap();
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
    }
    now = time;
  }

  private void closeGap() {
    DataValue opener = gapOpener;
    if (opener != null) {
      gaps.add(
          () ->
              new Summary.Gap(
                  Ticks.text(gapStart),
                  Ticks.text(now),
                  opener.statusCode().isGood()
                      ? "NoUsableValue"
                      : Statuses.name(opener.statusCode())));
      gapOpener = null;
    }
  }

  /** Lets the last sample hold until a time, which may be its own. */
  void finish(long until) {
    if (count == 0) {
      open(until);
    }
    advance(Math.max(now, until));
    closeGap();
    analysis.interrupt(now, true);
  }

  /**
   * The time of the last sample, if a steady stream of them stopped long before a time. The
   * recording has then ended, whereas a value that is logged only when it changes still holds. A
   * range with few samples is judged together with those before it.
   */
  OptionalLong fellSilentBefore(long time) {
    long latest = count > 0 || carried == null ? now : Ticks.of(carried);
    long tolerable = (time - latest) / SILENT_PAUSES;
    if (longestPause >= tolerable || (count == 0 && carried == null)) {
      return OptionalLong.empty();
    }
    long pause = longestPause;
    if (count < STEADY_SAMPLES) {
      int missing = (int) (STEADY_SAMPLES - count);
      List<DataValue> earlier = signal.samples().before(range.start(), sample -> true, missing);
      if (earlier.size() < missing) {
        return OptionalLong.empty();
      }
      long next = count == 0 ? latest : firstTime;
      for (DataValue sample : earlier) {
        pause = Math.max(pause, next - Ticks.of(sample));
        next = Ticks.of(sample);
      }
    }
    return pause > 0 && pause < tolerable ? OptionalLong.of(latest) : OptionalLong.empty();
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
    return longestPause == 0
        ? null
        : new Summary.Pause(
            Ticks.text(pauseEnd - longestPause), Ticks.text(pauseEnd), Ticks.seconds(longestPause));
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
    return new Summary.Reading(
        signal.json(sample.value()),
        meaning.label(sample.value().value()),
        Ticks.text(Ticks.of(sample)));
  }
}
