package io.github.opcuamcp.recorder.internal.capture;

import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.recorder.internal.store.Cause;
import io.github.opcuamcp.recorder.internal.store.Facts;
import io.github.opcuamcp.recorder.internal.store.Row;
import java.time.Instant;
import java.util.Optional;

/**
 * A series while this process records its server. One channel at a time writes to it, and its times
 * only rise.
 */
final class Track {
  /**
   * How long a value may take from its source to the server, and still count from its source time.
   */
  private static final long LATENESS = 30 * Ticks.PER_SECOND;

  private long id;
  private long last;
  private boolean inGap = true;
  private long margin;
  private Optional<Facts> facts;

  /** Its series must be in a gap. */
  Track(long last, Optional<Facts> stored) {
    this.last = last;
    facts = stored;
  }

  /** Only the writer's thread knows the id. */
  long id() {
    return id;
  }

  void identify(long series) {
    id = series;
  }

  /** Gives the facts to store. */
  Facts granted(Facts fresh, Instant now) {
    margin = fresh.margin();
    facts = Optional.of(facts.map(old -> fresh.after(old, now)).orElse(fresh));
    return facts.get();
  }

  boolean inGap() {
    return inGap;
  }

  /**
   * Files a value at its source time, or else at the time it was sent.
   *
   * @param source on the timeline; {@link Ticks#NONE} if it has none
   * @param since when the subscription was asked for. The first value bears the time of its last
   *     change, which is not vouched for
   */
  long file(long source, long sent, long since) {
    long time;
    if (source == Ticks.NONE || source > sent + Timeline.TOLERANCE) {
      time = sent;
    } else if (inGap && source < since) {
      time = since;
    } else {
      // Values that share a source time within one message follow each other by a tick.
      boolean repeated =
          source > last - Ticks.PER_MILLI && sent - source <= margin + Timeline.TOLERANCE;
      time = repeated || (source > last && sent - source <= margin + LATENESS) ? source : sent;
    }
    return resume(time);
  }

  long resume(long time) {
    inGap = false;
    last = Math.max(time, last + 1);
    return last;
  }

  /** Ends the last value where it was last confirmed; empty if it has ended already. */
  Optional<Row> interrupt(long heard, Cause cause) {
    if (inGap) {
      return Optional.empty();
    }
    inGap = true;
    last = Math.max(last + 1, heard - margin);
    return Optional.of(Row.gap(last, cause.key()));
  }
}
