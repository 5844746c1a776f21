package io.github.opcuamcp.core.settings;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a rule lets a value be. Each item of an array must pass.
 *
 * @param values the permitted values, in plain JSON or as an enumeration's names; empty for any
 * @param fields limits for the members of a structure, or for a method's arguments. A member that
 *     is named here must be present
 */
public record ValueLimits(
    Optional<BigDecimal> min,
    Optional<BigDecimal> max,
    List<JsonNode> values,
    Map<String, ValueLimits> fields) {
  /** Permits every value. */
  public static final ValueLimits ANY =
      new ValueLimits(Optional.empty(), Optional.empty(), List.of(), Map.of());

  public ValueLimits {
    values = List.copyOf(values);
    fields = Collections.unmodifiableMap(new LinkedHashMap<>(fields));
    if (min.isPresent() && max.isPresent() && min.get().compareTo(max.get()) > 0) {
      throw new IllegalArgumentException("min must not be above max");
    }
  }

  public static ValueLimits between(double min, double max) {
    return new ValueLimits(
        Optional.of(BigDecimal.valueOf(min)),
        Optional.of(BigDecimal.valueOf(max)),
        List.of(),
        Map.of());
  }

  /** Says how a plain JSON value breaks these limits, if it does. NaN is outside every bound. */
  public Optional<String> violation(JsonNode value, Optional<String> label) {
    if (equals(ANY)) {
      return Optional.empty();
    }
    if (value.isArray() && !value.isEmpty() && !values.contains(value)) {
      return value
          .valueStream()
          .flatMap(item -> violation(item, Optional.empty()).stream())
          .findFirst();
    }
    String shown = Json.excerpt(value);
    if (!values.isEmpty()
        && values.stream()
            .noneMatch(
                allowed ->
                    same(allowed, value)
                        || (allowed.isTextual() && label.equals(Optional.of(allowed.asText()))))) {
      return Optional.of(shown + " is not one of " + values.stream().map(Json::write).toList());
    }
    if (min.isPresent() || max.isPresent()) {
      Optional<BigDecimal> number = number(value);
      if (number.isEmpty()) {
        return Optional.of(shown + " is not a finite number");
      } else if (min.isPresent() && number.get().compareTo(min.get()) < 0) {
        return Optional.of(shown + " is below the minimum " + min.get());
      } else if (max.isPresent() && number.get().compareTo(max.get()) > 0) {
        return Optional.of(shown + " is above the maximum " + max.get());
      }
    }
    for (Map.Entry<String, ValueLimits> field : fields.entrySet()) {
      JsonNode member = value.get(field.getKey());
      Optional<String> broken =
          member == null
              ? Optional.of("it is missing")
              : field.getValue().violation(member, Optional.empty());
      if (broken.isPresent()) {
        return Optional.of(field.getKey() + ": " + broken.get());
      }
    }
    return Optional.empty();
  }

  private static boolean same(JsonNode allowed, JsonNode value) {
    if (allowed.isNumber() && (value.isNumber() || isLongInteger(value))) {
      return number(allowed)
          .flatMap(a -> number(value).map(b -> a.compareTo(b) == 0))
          .orElse(false);
    }
    return Json.write(allowed).equals(Json.write(value));
  }

  /** Plain JSON writes integers beyond 2^53 as strings. */
  private static boolean isLongInteger(JsonNode value) {
    return value.isTextual() && value.asText().matches("-?[1-9]\\d{15,19}");
  }

  private static Optional<BigDecimal> number(JsonNode value) {
    boolean finite =
        value.isNumber() && (value.isBigDecimal() || Double.isFinite(value.doubleValue()));
    // By its text, so that the Float 0.1 is not above the bound 0.1.
    return finite || isLongInteger(value)
        ? Optional.of(new BigDecimal(value.asText()))
        : Optional.empty();
  }
}
