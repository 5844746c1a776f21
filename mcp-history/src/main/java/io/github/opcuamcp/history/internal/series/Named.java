package io.github.opcuamcp.history.internal.series;

import com.google.common.collect.Iterables;
import io.github.opcuamcp.core.internal.platform.history.Meaning;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** Values of a variable that a caller names by label or as text. */
public final class Named {
  private Named() {}

  /** Refuses a name that the variable can never have, since it would silently match nothing. */
  public static Predicate<Variant> anyOf(Signal signal, List<String> names, String argument) {
    Meaning meaning = signal.meaning();
    if (meaning.kind() == Meaning.Kind.OTHER) {
      throw ToolException.invalidArgument(
          argument, "needs a single value, and " + Views.holds(signal));
    } else if (meaning.kind() == Meaning.Kind.TEXT) {
      return value ->
          names.contains(
              value.value() instanceof LocalizedText text
                  ? String.valueOf(text.text())
                  : String.valueOf(value.value()));
    }
    List<BigDecimal> numbers =
        names.stream()
            .flatMap(name -> numbers(signal, meaning, name.strip(), argument).stream())
            .toList();
    return value -> numbers.stream().anyMatch(number -> is(value.value(), number));
  }

  private static List<BigDecimal> numbers(
      Signal signal, Meaning meaning, String name, String argument) {
    List<BigDecimal> labelled =
        meaning.labels().entrySet().stream()
            .filter(label -> label.getValue().equalsIgnoreCase(name))
            .map(label -> BigDecimal.valueOf(label.getKey()))
            .toList();
    boolean flag = meaning.kind() == Meaning.Kind.BOOLEAN;
    if (!labelled.isEmpty()) {
      return labelled;
    } else if (flag && name.matches("(?i)true|false|[01]")) {
      return List.of(name.matches("(?i)true|1") ? BigDecimal.ONE : BigDecimal.ZERO);
    } else if (!flag && name.matches("[-+]?\\d{1,30}(\\.\\d{1,30})?([eE][-+]?\\d{1,3})?")) {
      return List.of(new BigDecimal(name));
    } else if (!flag && name.matches("(0[xX]|16#)\\p{XDigit}{1,16}")) {
      return List.of(new BigDecimal(new BigInteger(name.replaceFirst("0[xX]|16#", ""), 16)));
    }
    throw ToolException.invalidArgument(
            argument, "names " + Json.excerpt(name) + ", but " + Views.holds(signal))
        .withHint(
            meaning.labels().isEmpty()
                ? "It has no labels. Give "
                    + (flag ? "true or false." : "the number as text, such as \"1\".")
                : "Its labels are "
                    + String.join(
                        ", ", Iterables.limit(new TreeMap<>(meaning.labels()).values(), 40))
                    + ".");
  }

  private static boolean is(@Nullable Object value, BigDecimal number) {
    if (value instanceof Boolean flag) {
      return flag == (number.signum() != 0);
    } else if (value instanceof Float single) {
      return single == number.floatValue();
    }
    return value instanceof Number other
        && other.doubleValue() == number.doubleValue()
        && (other instanceof Double || new BigDecimal(other.toString()).compareTo(number) == 0);
  }
}
