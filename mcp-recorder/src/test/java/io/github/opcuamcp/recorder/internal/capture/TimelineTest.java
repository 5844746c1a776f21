package io.github.opcuamcp.recorder.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.internal.platform.history.Ticks;
import java.time.Instant;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TimelineTest {
  private static final long NOW = Ticks.of(Instant.parse("2026-03-01T12:00:00Z"));
  private static final long SECOND = Ticks.PER_SECOND;

  @Test
  void aClockThatIsNearlyRightIsBelievedAndAWrongOneIsShifted() {
    var timeline = new Timeline();
    timeline.observe(NOW - SECOND, NOW);
    assertThat(timeline.ofServer(NOW)).isEqualTo(NOW);
    assertThat(timeline.ofHost(NOW)).isEqualTo(NOW - SECOND);

    timeline.observe(NOW + 3600 * SECOND, NOW);
    assertThat(timeline.ofServer(NOW + 3600 * SECOND)).isEqualTo(NOW);
  }

  @Test
  void aDelayedMessageIsNoWrongClock() {
    var timeline = new Timeline();
    timeline.observe(NOW, NOW);
    timeline.observe(NOW + SECOND, NOW + 40 * SECOND);
    timeline.observe(NOW + 2 * SECOND, NOW + 40 * SECOND);
    assertThat(timeline.shiftSeconds()).isZero();

    for (int second = 41; second < 120; second++) {
      timeline.observe(NOW + (second - 3600) * SECOND, NOW + second * SECOND);
    }
    assertThat(timeline.shiftSeconds()).isEqualTo(-3600);
  }

  @Test
  void timesRiseWhateverTheSourceSays() {
    var random = new Random(16);
    var track = new Track(Ticks.NONE, Optional.empty());
    long last = 0;
    for (long sent = NOW; sent < NOW + 1000 * SECOND; sent += SECOND / 10) {
      long[] sources = {
        Ticks.NONE,
        last,
        sent - random.nextLong(SECOND),
        sent + random.nextLong(-Ticks.PER_DAY, Ticks.PER_DAY)
      };
      long time = track.file(sources[random.nextInt(sources.length)], sent, NOW);
      assertThat(time).isGreaterThan(last).isBetween(sent - 30 * SECOND, sent + 3 * SECOND);
      last = time;
    }
  }

  @Test
  void aFirstValueIsNotVouchedForBeforeTheSubscription() {
    assertThat(new Track(Ticks.NONE, Optional.empty()).file(NOW - Ticks.PER_DAY, NOW + SECOND, NOW))
        .isEqualTo(NOW);
  }
}
