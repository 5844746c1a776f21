package io.github.opcuamcp.recorder.internal.capture;

import com.google.common.base.Ticker;
import io.github.opcuamcp.core.signal.Ticks;
import java.time.Clock;
import java.util.OptionalLong;

/**
 * The host's clock, watched against the monotonic one. A step is a setting of the clock, or a sleep
 * of the machine.
 */
final class HostClock {
  private static final long LEAST_STEP = 2 * Ticks.PER_SECOND;

  /**
   * The clock at one moment.
   *
   * @param steps how many there have been
   * @param offset their sum, in ticks
   */
  record Reading(long now, long steps, long offset) {}

  private final Clock clock;
  private final Ticker ticker;
  private long steps;
  private long offset;
  private long lead;
  private OptionalLong jumpedAt = OptionalLong.empty();

  HostClock(Clock clock, Ticker ticker) {
    this.clock = clock;
    this.ticker = ticker;
    lead = Ticks.of(clock.instant()) - ticker.read() / 100;
  }

  synchronized Reading read() {
    long before = ticker.read() / 100;
    long now = Ticks.of(clock.instant());
    long after = ticker.read() / 100;
    // A pause of this thread between the readings is no step.
    if (after - before < LEAST_STEP / 4) {
      long step = now - after - lead;
      lead += step;
      if (Math.abs(step) > LEAST_STEP) {
        steps++;
        offset += step;
        jumpedAt = step > 60 * Ticks.PER_SECOND ? OptionalLong.of(after) : jumpedAt;
      }
    }
    return new Reading(now, steps, offset);
  }

  long now() {
    return read().now();
  }

  /**
   * True for a day after it leapt ahead. A database or server on this machine has leapt with it.
   */
  synchronized boolean hasJumped() {
    return jumpedAt.isPresent() && ticker.read() / 100 - jumpedAt.getAsLong() < Ticks.PER_DAY;
  }
}
