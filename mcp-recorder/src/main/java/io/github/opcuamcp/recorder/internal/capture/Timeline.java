package io.github.opcuamcp.recorder.internal.capture;

import io.github.opcuamcp.core.internal.platform.history.Ticks;

/**
 * Puts one session's times on the host's clock. A controller's clock can be hours off, or in
 * another year, and gaps and questions are in the host's time. A clock that is nearly right is
 * believed, so that source times stay exact.
 */
final class Timeline {
  static final long TOLERANCE = 2 * Ticks.PER_SECOND;

  /** For how long messages must come late before the clock is taken to have been set back. */
  private static final long MEMORY = 10 * Ticks.PER_SECOND;

  private long shift;
  private long skew;
  private long recent = Long.MIN_VALUE;
  private long older = Long.MIN_VALUE;
  private long recentSince;

  /**
   * Takes in a time that the server sent before the host's. Delay only lowers the difference, so
   * the highest one is nearest the truth.
   */
  void observe(long server, long host) {
    if (host - recentSince > MEMORY) {
      older = recent;
      recent = Long.MIN_VALUE;
      recentSince = host;
    }
    recent = Math.max(recent, server - host);
    skew = Math.max(recent, older);
    if (Math.abs(skew - shift) > TOLERANCE) {
      shift = Math.abs(skew) > TOLERANCE ? Math.round(Ticks.seconds(skew)) * Ticks.PER_SECOND : 0;
    }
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
