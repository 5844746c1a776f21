package io.github.opcuamcp.core.value;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.jspecify.annotations.Nullable;

/** Converts OPC UA times exactly. Milo's own conversion is a second off before 1970. */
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

  /** ISO 8601 in UTC, with at most seven fraction digits. */
  public static String text(Instant instant) {
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC);
    if (time.getYear() < 0 || time.getYear() > 9999) {
      return instant.toString();
    }
    // By hand: in a reply of thousands of values, the JDK's formatter costs more than all the rest.
    char[] text = "0000-00-00T00:00:00.0000000Z".toCharArray();
    int ticks = time.get(ChronoField.NANO_OF_SECOND) / 100;
    digits(text, 3, time.getYear());
    digits(text, 6, time.getMonthValue());
    digits(text, 9, time.getDayOfMonth());
    digits(text, 12, time.getHour());
    digits(text, 15, time.getMinute());
    digits(text, 18, time.getSecond());
    digits(text, 26, ticks);
    int end = ticks == 0 ? 19 : ticks % 10_000 == 0 ? 23 : ticks % 10 == 0 ? 26 : 27;
    text[end] = 'Z';
    return new String(text, 0, end + 1);
  }

  private static void digits(char[] text, int last, int number) {
    for (int rest = number, at = last; rest > 0; rest /= 10) {
      text[at--] = (char) ('0' + rest % 10);
    }
  }

  /** Null for a time that is absent or zero. */
  public static @Nullable String textOrNull(@Nullable DateTime time) {
    return instant(time).map(UaTimes::text).orElse(null);
  }
}
