package io.github.opcuamcp.core.signal;

import io.github.opcuamcp.core.tool.ToolException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * A range in {@link Ticks}. As in OPC 10000-11, it holds its start and not its end, runs backward
 * if the end comes first, and is one instant if both are equal.
 */
public record TimeRange(long start, long end) {
  /** A range of arguments: the end defaults to now, and the start to an hour before the end. */
  public static TimeRange of(Optional<Instant> start, Optional<Instant> end, Clock clock) {
    Instant last = end.orElseGet(() -> clock.instant().truncatedTo(ChronoUnit.MILLIS));
    Instant first = start.orElseGet(() -> last.minus(Duration.ofHours(1)));
    if (end.isEmpty() && first.isAfter(last)) {
      throw ToolException.invalidArgument(
              "start_time", "must not lie in the future; it is now " + last)
          .withHint("Check its zone. If the server's clock runs ahead, give end_time too.");
    }
    return new TimeRange(Ticks.of(first), Ticks.of(last));
  }

  /** This range, if it runs forward. */
  public TimeRange forward() {
    if (start >= end) {
      throw ToolException.invalidArgument(
          "start_time",
          "must be before end_time, such as "
              + Ticks.text(Math.max(1, end - 3600 * Ticks.PER_SECOND)));
    }
    return this;
  }

  /** 1, or -1 for a backward range. */
  public int direction() {
    return end < start ? -1 : 1;
  }

  public long length() {
    return Math.abs(end - start);
  }

  /** How far a time lies from the start, in the direction of reading. */
  public long offset(long time) {
    return end < start ? start - time : time - start;
  }

  public boolean contains(long time) {
    long offset = offset(time);
    return offset == 0 || (offset > 0 && offset < length());
  }

  public TimeRange from(long time) {
    return new TimeRange(time, end);
  }
}
