package io.github.opcuamcp.recorder.internal.capture;

import io.github.opcuamcp.core.signal.Ticks;
import java.util.Optional;

/**
 * Puts one session's times on the host's clock. A controller's clock can be hours off, or in
 * another year, and gaps and questions are in the host's time. A clock that is nearly right is
 * believed, so that source times stay exact.
 */
final class ServerClock {
  static final long TOLERANCE = 2 * Ticks.PER_SECOND;

  /** For how long messages must come late before the clock is taken to have been set back. */
  private static final long MEMORY = 10 * Ticks.PER_SECOND;

  private long shift;
  private long skew;
  private long recent = Long.MIN_VALUE;
  private long older = Long.MIN_VALUE;
  private long recentSince;
  private long observedAt;
  private long silence;
  private long olderSilence;

  /**
   * Takes in a time that the server sent before the host's. Delay only lowers the difference, so
   * the highest one is nearest the truth.
   */
  void observe(long server, long host) {
    if (host - recentSince > MEMORY) {
      older = recent;
      recent = Long.MIN_VALUE;
      olderSilence = silence;
      silence = 0;
      recentSince = host;
    }
    silence = Math.max(silence, observedAt == Ticks.NONE ? 0 : host - observedAt);
    observedAt = host;
    // No message is later than the line was silent, so this is the server's clock that was set
    // back.
    if (skew - (server - host) > Math.max(silence, olderSilence) + MEMORY) {
      recent = Long.MIN_VALUE;
      older = Long.MIN_VALUE;
    }
    recent = Math.max(recent, server - host);
    skew = Math.max(recent, older);
    if (Math.abs(skew - shift) > TOLERANCE) {
      shift = Math.abs(skew) > TOLERANCE ? Math.round(Ticks.seconds(skew)) * Ticks.PER_SECOND : 0;
    }
  }

  /** How far the server's clock is ahead; empty if it has told no time. */
  Optional<Long> skew() {
    return Optional.of(skew).filter(unused -> observedAt != Ticks.NONE);
  }

  long shiftSeconds() {
    return shift / Ticks.PER_SECOND;
  }

  long ofServer(long time) {
    return time - shift;
  }

  long ofHost(long time) {
    return time + skew - shift;
  }
}
