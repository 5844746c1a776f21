package io.github.opcuamcp.core.json;

import io.github.opcuamcp.core.internal.Internal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.regex.Pattern;

/** Reads and writes times that cannot be misread. */
@Internal
public final class Times {
  private static final Pattern ISO =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d[Tt]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,9})?)?([Zz]|[+-]\\d\\d:\\d\\d)");
  private static final String EXAMPLE =
      ", such as 2026-03-01T08:00:00Z or 2026-03-01T09:00:00+01:00";

  private Times() {}

  /**
   * Parses ISO 8601 with a zone, within the years that OPC UA can hold.
   *
   * @throws IllegalArgumentException with a message that reads on from the value's name
   */
  public static Instant parse(String text) {
    Instant instant = parseAnyYear(text);
    int year = instant.atOffset(ZoneOffset.UTC).getYear();
    if (year < 1601 || year > 9999) {
      throw new IllegalArgumentException("must lie in the years 1601 to 9999" + EXAMPLE);
    }
    return instant;
  }

  /** As {@link #parse}, for any year of four digits. */
  public static Instant parseAnyYear(String text) {
    if (!ISO.matcher(text).matches()) {
      throw new IllegalArgumentException("must be an ISO 8601 time with a zone" + EXAMPLE);
    }
    try {
      return OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException("must be a date and time that exist" + EXAMPLE, e);
    }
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
}
