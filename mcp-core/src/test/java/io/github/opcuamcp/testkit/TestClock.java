package io.github.opcuamcp.testkit;

import com.google.common.base.Ticker;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicLong;

/** A wall clock and a monotonic one that a test moves. */
public final class TestClock extends Clock {
  private final Clock base;
  private final Ticker baseTicker;
  private final AtomicLong passed = new AtomicLong();
  private final AtomicLong stepped = new AtomicLong();

  private TestClock(Clock base, Ticker baseTicker) {
    this.base = base;
    this.baseTicker = baseTicker;
  }

  /** It also runs by itself. */
  public static TestClock running() {
    return new TestClock(Clock.systemUTC(), Ticker.systemTicker());
  }

  public static TestClock standingAt(Instant start) {
    return new TestClock(
        Clock.fixed(start, ZoneOffset.UTC),
        new Ticker() {
          @Override
          public long read() {
            return 0;
          }
        });
  }

  /** Lets time pass, on both clocks. */
  public void pass(Duration time) {
    passed.addAndGet(time.toNanos());
  }

  /** Sets the wall clock alone, to be wrong by so much. */
  public void beOffBy(Duration error) {
    stepped.set(error.toNanos());
  }

  public Instant trueTime() {
    return base.instant().plusNanos(passed.get());
  }

  public Ticker ticker() {
    return new Ticker() {
      @Override
      public long read() {
        return baseTicker.read() + passed.get();
      }
    };
  }

  @Override
  public Instant instant() {
    return trueTime().plusNanos(stepped.get());
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    return this;
  }
}
