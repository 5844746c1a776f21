package io.github.opcuamcp.tia.internal.explain;

import static java.util.Objects.requireNonNullElse;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.tia.internal.program.Expr;
import io.github.opcuamcp.tia.internal.program.Logic;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Constants and comparisons. A value is a Boolean, a String, a Float, a Double or a BigDecimal. */
final class Values {
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?i)(?:(?:U?[SDL]?INT|L?REAL|BYTE|[DL]?WORD|B|W|DW|L)#)?(?:(2|8|16)#([0-9A-F]{1,64})|([-+]?[0-9]{1,30}(?:\\.[0-9]{1,30})?(?:E[-+]?[0-9]{1,3})?))");
  private static final Pattern DURATION =
      Pattern.compile(
          "(?i)(?:T|TIME)#(?=.)(?:([0-9]{1,9})D)?(?:([0-9]{1,9})H)?(?:([0-9]{1,9})M(?!S))?(?:([0-9]{1,9})S)?(?:([0-9]{1,10})MS)?");
  private static final List<Long> MILLISECONDS =
      List.of(86_400_000L, 3_600_000L, 60_000L, 1000L, 1L);

  private Values() {}

  /** Null if it is of a kind that is not evaluated. An S7-1500 shows a Time as milliseconds. */
  static @Nullable Object parse(String literal) {
    Expr.Literal bool = Expr.Literal.of(literal);
    if (Logic.isTrue(bool) || Logic.isFalse(bool)) {
      return Logic.isTrue(bool);
    } else if (literal.length() > 1 && literal.startsWith("'") && literal.indexOf('$') < 0) {
      return literal.substring(1, literal.length() - 1);
    }
    String text = literal.replace("_", "");
    Matcher duration = DURATION.matcher(text);
    if (duration.matches()) {
      return BigDecimal.valueOf(
          IntStream.range(0, MILLISECONDS.size())
              .mapToLong(
                  i ->
                      MILLISECONDS.get(i)
                          * Long.parseLong(requireNonNullElse(duration.group(i + 1), "0")))
              .sum());
    }
    Matcher number = NUMBER.matcher(text.replaceFirst("(?i)^BOOL#", ""));
    try {
      return !number.matches()
          ? null
          : number.group(1) == null
              ? new BigDecimal(number.group(3))
              : new BigDecimal(new BigInteger(number.group(2), Integer.parseInt(number.group(1))));
    } catch (NumberFormatException e) {
      return null; // Such as 2#12.
    }
  }

  /** SCL takes 0 and 1 for a Bool. */
  static @Nullable Boolean asBool(@Nullable Object value) {
    if (value instanceof BigDecimal number
        && (number.signum() == 0 || number.compareTo(BigDecimal.ONE) == 0)) {
      return number.signum() != 0;
    }
    return value instanceof Boolean bool ? bool : null;
  }

  static @Nullable Boolean compare(String operator, @Nullable Object left, @Nullable Object right) {
    if (left instanceof Number one && right instanceof Number other) {
      if (Double.isNaN(one.doubleValue()) || Double.isNaN(other.doubleValue())) {
        return null;
      }
      // A constant beside a Real is a Real, so that 0.1 equals the 0.1 that the PLC stores.
      boolean single =
          (one instanceof Float || other instanceof Float)
              && !(one instanceof Double || other instanceof Double);
      int order =
          one instanceof BigDecimal exact && other instanceof BigDecimal same
              ? exact.compareTo(same)
              : single
                  ? Float.compare(one.floatValue() + 0f, other.floatValue() + 0f)
                  : Double.compare(one.doubleValue() + 0d, other.doubleValue() + 0d);
      return switch (operator) {
        case "=" -> order == 0;
        case "<>" -> order != 0;
        case "<" -> order < 0;
        case "<=" -> order <= 0;
        case ">" -> order > 0;
        default -> order >= 0;
      };
    }
    boolean texts = left instanceof String && right instanceof String;
    Object one = texts ? left : asBool(left);
    Object other = texts ? right : asBool(right);
    return (one == null || other == null || !(operator.equals("=") || operator.equals("<>")))
        ? null
        : (Boolean) (one.equals(other) == operator.equals("="));
  }

  static String text(Object value) {
    return value instanceof Boolean bool
        ? bool ? "TRUE" : "FALSE"
        : value instanceof String text ? "'" + Json.excerpt(text) + "'" : value.toString();
  }
}
