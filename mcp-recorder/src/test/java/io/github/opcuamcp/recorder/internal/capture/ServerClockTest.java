package io.github.opcuamcp.recorder.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.recorder.internal.store.Row;
import io.github.opcuamcp.recorder.internal.store.Series;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ServerClockTest {
  private static final long NOW = Ticks.of(Instant.parse("2026-03-01T12:00:00Z"));
  private static final long SECOND = Ticks.PER_SECOND;

  @Test
  void aClockThatIsNearlyRightIsBelievedAndAWrongOneIsShifted() {
    var serverClock = new ServerClock();
    serverClock.observe(NOW - SECOND, NOW);
    assertThat(serverClock.ofServer(NOW)).isEqualTo(NOW);
    assertThat(serverClock.ofHost(NOW)).isEqualTo(NOW - SECOND);

    serverClock.observe(NOW + 3600 * SECOND, NOW);
    assertThat(serverClock.ofServer(NOW + 3600 * SECOND)).isEqualTo(NOW);
  }

  @Test
  void aDelayedMessageIsNoWrongClock() {
    var serverClock = new ServerClock();
    serverClock.observe(NOW, NOW);
    serverClock.observe(NOW + SECOND, NOW + 40 * SECOND);
    serverClock.observe(NOW + 2 * SECOND, NOW + 40 * SECOND);
    assertThat(serverClock.shiftSeconds()).isZero();

    for (int second = 41; second < 120; second++) {
      serverClock.observe(NOW + (second - 3600) * SECOND, NOW + second * SECOND);
    }
    assertThat(serverClock.shiftSeconds()).isEqualTo(-3600);
  }

  @Test
  void timesRiseWhateverTheSourceSays() {
    var random = new Random(16);
    Track track = track();
    long last = 0;
    for (long sent = NOW; sent < NOW + 1000 * SECOND; sent += SECOND / 10) {
      long[] sources = {
        Ticks.NONE,
        last,
        sent - random.nextLong(SECOND),
        sent + random.nextLong(-Ticks.PER_DAY, Ticks.PER_DAY)
      };
      long time = file(track, sources[random.nextInt(sources.length)], sent);
      assertThat(time).isGreaterThan(last).isBetween(sent - 30 * SECOND, sent + 3 * SECOND);
      last = time;
    }
  }

  @Test
  void aFirstValueIsNotVouchedForBeforeTheSubscription() {
    assertThat(file(track(), NOW - Ticks.PER_DAY, NOW + SECOND)).isEqualTo(NOW);
  }

  private static Track track() {
    return new Variable(new Series.Key(NodeAddress.standard(1), false), "").track();
  }

  private static long file(Track track, long source, long sent) {
    track.add(new Backlog.Part(), track.timeFor(source, sent, NOW), Row::listening);
    return track.provenUntil();
  }

  @Test
  void aLateValueKeepsItsSourceTimeUnlessThatIsAnotherZones() {
    Track track = track();
    file(track, NOW, NOW);
    assertThat(file(track, NOW + 10 * SECOND, NOW + 60 * SECOND)).isEqualTo(NOW + 10 * SECOND);
    assertThat(file(track, NOW + 20 * SECOND, NOW + 4000 * SECOND)).isEqualTo(NOW + 20 * SECOND);
    assertThat(file(track, NOW + 3600 * SECOND, NOW + 6 * 3600 * SECOND))
        .isEqualTo(NOW + 6 * 3600 * SECOND);
  }

  @Test
  void aClockThatIsSetBackOnALivelyLineIsSeenAtOnce() {
    var clock = new ServerClock();
    clock.observe(NOW, NOW);
    clock.observe(NOW + SECOND - 3 * 3600 * SECOND, NOW + SECOND);
    assertThat(clock.shiftSeconds()).isEqualTo(-3 * 3600);
  }
}
