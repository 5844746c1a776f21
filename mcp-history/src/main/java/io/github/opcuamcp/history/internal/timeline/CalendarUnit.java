package io.github.opcuamcp.history.internal.timeline;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A part of the plant's calendar. A week begins on Monday. */
public enum CalendarUnit {
  HOUR(ChronoUnit.HOURS, "uuuu-MM-dd'T'HH:mmxxx"),
  DAY(ChronoUnit.DAYS, "uuuu-MM-dd"),
  WEEK(ChronoUnit.WEEKS, "YYYY-'W'ww"),
  MONTH(ChronoUnit.MONTHS, "uuuu-MM");

  private final ChronoUnit unit;
  private final String pattern;

  CalendarUnit(ChronoUnit unit, String pattern) {
    this.unit = unit;
    this.pattern = pattern;
  }

  public static Optional<CalendarUnit> named(String name) {
    return Stream.of(values())
        .filter(each -> each.name().equalsIgnoreCase(name.strip()))
        .findFirst();
  }

  public static boolean isOne(String name) {
    return named(name).isPresent();
  }

  /** The start of the one that a time lies in. */
  public ZonedDateTime startOf(ZonedDateTime time) {
    LocalDate day = time.toLocalDate();
    return switch (this) {
      case HOUR -> time.truncatedTo(unit);
      case DAY -> day.atStartOfDay(time.getZone());
      case WEEK -> day.with(DayOfWeek.MONDAY).atStartOfDay(time.getZone());
      case MONTH -> day.withDayOfMonth(1).atStartOfDay(time.getZone());
    };
  }

  public ZonedDateTime next(ZonedDateTime start) {
    return this == HOUR ? start.plusHours(1) : startOf(start.plus(1, unit));
  }

  /** Germany numbers its weeks by ISO 8601. */
  public String key(ZonedDateTime start) {
    return DateTimeFormatter.ofPattern(pattern, Locale.GERMANY).format(start);
  }
}
