package io.github.opcuamcp.core.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.ToolException;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** An Integer, Long, Double or BigDecimal within bounds. */
record NumberShape(Class<?> type, @Nullable Bounds bounds) implements Shape {
  private boolean integral() {
    return type == Integer.class || type == Long.class;
  }

  @Override
  public ObjectNode schema(SchemaUse use) {
    ObjectNode schema = Shape.typed(integral() ? "integer" : "number");
    if (bounds != null && Double.isFinite(bounds.min())) {
      schema.set("minimum", shortest(bounds.min()));
    }
    if (bounds != null && Double.isFinite(bounds.max())) {
      schema.set("maximum", shortest(bounds.max()));
    }
    return schema;
  }

  private static JsonNode shortest(double bound) {
    return bound == Math.rint(bound) ? Json.of((long) bound) : Json.of(bound);
  }

  @Override
  public Object read(JsonNode json, String path) {
    String expected = integral() ? "an integer" : "a number";
    JsonNode number = Shape.unquoted(json, path, expected);
    if (!number.isNumber()) {
      throw Shape.mismatch(json, path, expected);
    }
    double value = number.doubleValue();
    if (!Double.isFinite(value)) {
      throw broken(path, "must be a finite number", number);
    } else if (bounds != null && value < bounds.min()) {
      throw broken(path, "must be at least " + shortest(bounds.min()).asText(), number);
    } else if (bounds != null && value > bounds.max()) {
      throw broken(path, "must be at most " + shortest(bounds.max()).asText(), number);
    } else if (type == Double.class) {
      return value;
    } else if (type == BigDecimal.class) {
      return number.decimalValue();
    }
    int bits = type == Integer.class ? Integer.SIZE : Long.SIZE;
    BigInteger integer =
        Json.integerValue(number)
            .filter(whole -> whole.bitLength() < bits)
            .orElseThrow(
                () ->
                    broken(path, "must be an integer that fits " + bits + " bits", number)
                        .withStatusCode(
                            Json.integerValue(number).isPresent()
                                ? "BadOutOfRange"
                                : "BadInvalidArgument"));
    if (type == Integer.class) {
      return integer.intValue();
    }
    return integer.longValue();
  }

  private static ToolException broken(String path, String rule, JsonNode number) {
    return ToolException.invalidArgument(path, rule + " (got " + Json.excerpt(number) + ")")
        .withStatusCode("BadOutOfRange");
  }

  @Override
  public JsonNode write(Object value) {
    if (value instanceof Double real && !Double.isFinite(real)) {
      throw new IllegalStateException("JSON has no number " + real + "; use null or a JsonNode");
    }
    return Json.of(value);
  }
}
