package io.github.opcuamcp.history.internal.plot;

import com.google.common.collect.ImmutableList;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.core.signal.TimeRange;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The marks of a time axis. They fall on the plant's calendar: whole hours, midnights, Mondays,
 * firsts of months.
 */
record TimeTicks(List<ZonedDateTime> times, DateTimeFormatter format) {
  private static final int MOST = 10;

  private record Step(ChronoUnit unit, int count, String pattern) {}

  private static final ImmutableList<Step> STEPS =
      Stream.of(
              steps(ChronoUnit.MILLIS, "HH:mm:ss.SSS", 1, 2, 5, 10, 20, 50, 100, 200, 500),
              steps(ChronoUnit.SECONDS, "HH:mm:ss", 1, 2, 5, 10, 15, 30),
              steps(ChronoUnit.MINUTES, "HH:mm", 1, 2, 5, 10, 15, 30),
              steps(ChronoUnit.HOURS, "HH:mm", 1, 2),
              steps(ChronoUnit.HOURS, "MM-dd HH:mm", 3, 6, 12),
              steps(ChronoUnit.DAYS, "yyyy-MM-dd", 1, 2),
              steps(ChronoUnit.WEEKS, "yyyy-MM-dd", 1),
              steps(ChronoUnit.MONTHS, "yyyy-MM", 1, 2, 3, 6),
              steps(ChronoUnit.YEARS, "yyyy", 1, 2, 5, 10, 100, 1000))
          .flatMap(Function.identity())
          .collect(ImmutableList.toImmutableList());

  private static Stream<Step> steps(ChronoUnit unit, String pattern, int... counts) {
    return IntStream.of(counts).mapToObj(count -> new Step(unit, count, pattern));
  }

  static TimeTicks of(TimeRange axis, ZoneId zone) {
    Step step =
        STEPS.stream()
            .filter(
                each ->
                    Ticks.seconds(axis.length()) * 1000
                        <= (double) MOST * each.count() * each.unit().getDuration().toMillis())
            .findFirst()
            .orElse(STEPS.get(STEPS.size() - 1));
    LocalDateTime start = Ticks.instant(axis.start()).atZone(zone).toLocalDateTime();
    LocalDateTime origin =
        switch (step.unit()) {
          case MILLIS -> start.truncatedTo(ChronoUnit.SECONDS);
          case SECONDS -> start.truncatedTo(ChronoUnit.MINUTES);
          case MINUTES -> start.truncatedTo(ChronoUnit.HOURS);
          case HOURS, DAYS -> start.truncatedTo(ChronoUnit.DAYS);
          case WEEKS -> start.toLocalDate().with(DayOfWeek.MONDAY).atStartOfDay();
          case MONTHS -> start.toLocalDate().withDayOfYear(1).atStartOfDay();
          default ->
              LocalDate.of(start.getYear() / step.count() * step.count(), 1, 1).atStartOfDay();
        };
    return new TimeTicks(
        Stream.iterate(origin, time -> time.plus(step.count(), step.unit()))
            .map(time -> time.atZone(zone))
            .takeWhile(time -> Ticks.of(time.toInstant()) <= axis.end())
            .filter(time -> Ticks.of(time.toInstant()) >= axis.start())
            .distinct()
            .toList(),
        DateTimeFormatter.ofPattern(step.pattern(), Locale.ROOT));
  }
}
