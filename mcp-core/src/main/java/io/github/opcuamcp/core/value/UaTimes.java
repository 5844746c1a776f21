package io.github.opcuamcp.core.value;

import io.github.opcuamcp.core.internal.Internal;
import java.time.Instant;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.jspecify.annotations.Nullable;

/** Converts OPC UA times exactly. Milo's own conversion is a second off before 1970. */
@Internal
public final class UaTimes {
  private static final long TICKS_PER_SECOND = 10_000_000;
  private static final long SECONDS_TO_1970 = 11_644_473_600L;
  private static final Instant EARLIEST = Instant.ofEpochSecond(-SECONDS_TO_1970);
  private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59Z");

  private UaTimes() {}

  /** Empty for a time that is absent or zero, which means "none" and not the year 1601. */
  public static Optional<Instant> instant(@Nullable DateTime time) {
    if (time == null || time.utcTime() <= 0) {
      return Optional.empty();
    }
    Instant instant =
        Instant.ofEpochSecond(
            time.utcTime() / TICKS_PER_SECOND - SECONDS_TO_1970,
            time.utcTime() % TICKS_PER_SECOND * 100);
    return Optional.of(instant.isAfter(LATEST) ? LATEST : instant);
  }

  /** Clamps as OPC 10000-6, 5.2.2.5 does, and drops what is finer than 100 ns. */
  public static DateTime dateTime(Instant instant) {
    if (!instant.isAfter(EARLIEST)) {
      return DateTime.MIN_VALUE;
    }
    return new DateTime(
        instant.isBefore(LATEST)
            ? (instant.getEpochSecond() + SECONDS_TO_1970) * TICKS_PER_SECOND
                + instant.getNano() / 100
            : Long.MAX_VALUE);
  }
}
