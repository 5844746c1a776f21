package io.github.opcuamcp.core.signal;

import io.github.opcuamcp.core.json.Times;
import java.time.Instant;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.jspecify.annotations.Nullable;

/** Times as OPC UA counts them: 100 ns since 1601. Streams compare these, and make no objects. */
public final class Ticks {
  public static final long PER_MILLI = 10_000;
  public static final long PER_SECOND = 1000 * PER_MILLI;
  public static final long PER_DAY = 86_400 * PER_SECOND;

  /** Stands for a time that the server did not give. */
  public static final long NONE = 0;

  private static final long SECONDS_TO_1970 = 11_644_473_600L;

  private Ticks() {}

  public static long of(Instant time) {
    return Math.max(
        1, (time.getEpochSecond() + SECONDS_TO_1970) * PER_SECOND + time.getNano() / 100);
  }

  /** A sample's source time, or else the time at which the server got it. */
  public static long of(DataValue sample) {
    long source = of(sample.sourceTime());
    return source != NONE ? source : of(sample.serverTime());
  }

  public static long of(@Nullable DateTime time) {
    return time == null ? NONE : Math.max(NONE, time.utcTime());
  }

  public static Instant instant(long ticks) {
    return Instant.ofEpochSecond(ticks / PER_SECOND - SECONDS_TO_1970, ticks % PER_SECOND * 100);
  }

  public static String text(long ticks) {
    return Times.text(instant(ticks));
  }

  public static double seconds(long ticks) {
    return (double) ticks / PER_SECOND;
  }

  /** For a request. Some stacks take any time in 1601 for "not given", and then read backward. */
  public static DateTime onWire(long ticks) {
    return new DateTime(Math.max(ticks, 366 * PER_DAY));
  }
}
