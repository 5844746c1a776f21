package io.github.opcuamcp.core.internal.space.variable;

import static java.util.stream.Collectors.joining;

import com.google.common.math.LongMath;
import io.github.opcuamcp.core.value.StructValue;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UByte;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.ULong;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UShort;

/**
 * The date and time types of an S7 controller, which reach OPC UA as bare numbers and bytes. Other
 * vendors use the same names for other layouts, so name and built-in type must both match. The
 * controller's clock has no zone, so neither has the text. Bytes that are no valid time get none.
 */
final class PlcTimes {
  private static final LocalDate FIRST_DAY = LocalDate.of(1990, 1, 1);
  private static final long NANOS_A_MILLI = 1_000_000;
  private static final List<String> DTL =
      List.of("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND", "NANOSECOND");

  private PlcTimes() {}

  static Optional<String> text(String typeName, Object value) {
    try {
      return Optional.ofNullable(
          switch (typeName.toUpperCase(Locale.ROOT)) {
            case "DT", "DATE_AND_TIME" ->
                value instanceof Object[] bytes
                        && bytes.length == 8
                        && Stream.of(bytes).allMatch(UByte.class::isInstance)
                    ? dateAndTime(Arrays.copyOf(bytes, 8, UByte[].class))
                    : null;
            case "DTL" -> value instanceof StructValue parts ? longDateAndTime(parts) : null;
            case "DATE" ->
                value instanceof UShort days
                    ? FIRST_DAY.plusDays(days.longValue()).toString()
                    : null;
            case "TOD", "TIME_OF_DAY" ->
                value instanceof UInteger millis
                    ? timeOfDay(millis.longValue() * NANOS_A_MILLI)
                    : null;
            case "LTOD", "LTIME_OF_DAY" ->
                value instanceof ULong nanos ? timeOfDay(nanos.longValue()) : null;
            case "TIME" ->
                value instanceof Integer millis ? duration("T#", Duration.ofMillis(millis)) : null;
            case "LTIME" ->
                value instanceof Long nanos ? duration("LT#", Duration.ofNanos(nanos)) : null;
            case "S5TIME" -> value instanceof UShort word ? timer(word.intValue()) : null;
            default -> null;
          });
    } catch (DateTimeException | NumberFormatException e) {
      return Optional.empty();
    }
  }

  private static int bcd(int digits) {
    return Integer.parseInt(Integer.toHexString(digits));
  }

  /** Year (90 to 89) to second, then three digits of milliseconds and the weekday. */
  private static String dateAndTime(UByte[] bytes) {
    int[] part = Stream.of(bytes).limit(7).mapToInt(digits -> bcd(digits.intValue())).toArray();
    long millis = part[6] * 10L + bcd(bytes[7].intValue() >> 4);
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
        LocalDateTime.of(
                part[0] + (part[0] < 90 ? 2000 : 1900), part[1], part[2], part[3], part[4], part[5])
            .plusNanos(millis * NANOS_A_MILLI));
  }

  private static String longDateAndTime(StructValue value) {
    int[] part =
        DTL.stream()
            .mapToInt(
                name ->
                    value
                        .get(name, Number.class)
                        .map(Number::intValue)
                        .orElseThrow(() -> new DateTimeException(name)))
            .toArray();
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
        LocalDateTime.of(part[0], part[1], part[2], part[3], part[4], part[5], part[6]));
  }

  private static String timeOfDay(long nanos) {
    return DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(nanos));
  }

  /** Two bits choose a base of 10 ms to 10 s, and three BCD digits count it. */
  private static String timer(int word) {
    return duration(
        "S5T#", Duration.ofMillis(bcd(word & 0xFFF) * LongMath.pow(10, 1 + (word >> 12 & 3))));
  }

  /** As TIA Portal writes it, such as T#1s500ms. */
  private static String duration(String prefix, Duration signed) {
    Duration time = signed.abs();
    int nanos = time.toNanosPart();
    long[] amounts = {
      time.toDays(),
      time.toHoursPart(),
      time.toMinutesPart(),
      time.toSecondsPart(),
      nanos / 1_000_000,
      nanos / 1000 % 1000,
      nanos % 1000
    };
    String[] units = {"d", "h", "m", "s", "ms", "us", "ns"};
    String parts =
        IntStream.range(0, units.length)
            .filter(i -> amounts[i] != 0)
            .mapToObj(i -> amounts[i] + units[i])
            .collect(joining());
    return prefix + (signed.isNegative() ? "-" : "") + (parts.isEmpty() ? "0ms" : parts);
  }
}
