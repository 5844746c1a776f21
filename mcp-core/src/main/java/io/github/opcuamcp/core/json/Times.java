package io.github.opcuamcp.core.json;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.regex.Pattern;

/** Reads times that cannot be misread. */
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
}
