package io.github.opcuamcp.recorder.internal.plan;

import com.google.common.collect.ImmutableMap;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times and sizes as settings spell them. */
public final class Amounts {
  private static final Pattern AMOUNT = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,6})?) ?([a-z]*)");
  private static final ImmutableMap<String, Long> MILLIS =
      ImmutableMap.of(
          "d", 86_400_000L, "h", 3_600_000L, "m", 60_000L, "min", 60_000L, "s", 1000L, "ms", 1L);
  private static final ImmutableMap<String, Long> BYTES =
      ImmutableMap.of(
          "TB",
          1_000_000_000_000L,
          "GB",
          1_000_000_000L,
          "MB",
          1_000_000L,
          "kB",
          1000L,
          "B",
          1L,
          "",
          1L,
          "TiB",
          1L << 40,
          "GiB",
          1L << 30,
          "MiB",
          1L << 20,
          "KiB",
          1L << 10);

  private Amounts() {}

  public static Duration duration(String key, String text) {
    // Whoever writes 6M means months, and must not get minutes.
    return Duration.ofMillis(
        parse(text, MILLIS)
            .filter(unused -> !text.strip().endsWith("M"))
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        key
                            + " must be a time with its unit, such as 100ms, 5s, 10m, 12h or 30d")));
  }

  public static long bytes(String key, String text) {
    return parse(text, BYTES)
        .orElseThrow(
            () -> new IllegalArgumentException(key + " must be a size, such as 500MB or 10GB"));
  }

  private static Optional<Long> parse(String text, Map<String, Long> units) {
    Matcher parts = AMOUNT.matcher(text.strip().toLowerCase(Locale.ROOT));
    return units.entrySet().stream()
        .filter(unit -> parts.matches() && unit.getKey().equalsIgnoreCase(parts.group(2)))
        .map(
            unit ->
                new BigDecimal(parts.group(1))
                    .multiply(BigDecimal.valueOf(unit.getValue()))
                    .toBigInteger())
        .filter(amount -> amount.bitLength() < Long.SIZE)
        .map(BigInteger::longValue)
        .findFirst();
  }

  public static String text(Duration time) {
    return text(time.toMillis(), MILLIS);
  }

  public static String text(long bytes) {
    return text(bytes, BYTES);
  }

  private static String text(long amount, Map<String, Long> units) {
    return units.entrySet().stream()
        .filter(unit -> amount % unit.getValue() == 0)
        .map(unit -> amount / unit.getValue() + unit.getKey())
        .findFirst()
        .orElseThrow();
  }
}
