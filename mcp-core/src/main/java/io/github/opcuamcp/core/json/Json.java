package io.github.opcuamcp.core.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes JSON without changing a number or overlooking a repeated key. */
public final class Json {
  /** The deepest nesting that is read. */
  public static final int MAX_DEPTH = 128;

  // No ObjectMapper: trees need none, and creating one is a large part of a cold start.
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .build();

  /** Something that writes itself as JSON. */
  interface Content {
    void writeTo(JsonGenerator out) throws IOException;
  }

  private Json() {}

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static ArrayNode array() {
    return JsonNodeFactory.instance.arrayNode();
  }

  /**
   * Parses one JSON value. Decimals keep every digit, and -0.0 its sign.
   *
   * @throws IllegalArgumentException with a message that reads on from the text's name
   */
  public static JsonNode parse(String text) {
    try (JsonParser parser = FACTORY.createParser(text)) {
      if (parser.nextToken() == null) {
        throw new IllegalArgumentException("must be JSON, but is empty");
      }
      JsonNode value = read(parser);
      if (parser.nextToken() != null) {
        throw new IllegalArgumentException("must be one JSON value, but more text follows it");
      }
      return value;
    } catch (StreamConstraintsException e) {
      throw new IllegalArgumentException(
          "must nest at most " + MAX_DEPTH + " levels, with numbers of at most 1000 digits", e);
    } catch (JsonProcessingException e) {
      // Jackson's own message quotes the text, which may be a secret.
      JsonLocation at = e.getLocation();
      throw new IllegalArgumentException(
          "must be valid JSON"
              + (at == null
                  ? ""
                  : " (see line " + at.getLineNr() + ", column " + at.getColumnNr() + ")"),
          e);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("holds a number whose exponent is too large", e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode read(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = object();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
          String key = parser.currentName();
          if (object.has(key)) {
            String path = parser.getParsingContext().pathAsPointer().toString();
            throw new IllegalArgumentException(
                "must not repeat the key " + excerpt(path.substring(1).replace('/', '.')));
          }
          parser.nextToken();
          object.set(key, read(parser));
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = array();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(read(parser));
        }
        yield array;
      }
      case VALUE_STRING -> TextNode.valueOf(parser.getText());
      case VALUE_NUMBER_INT ->
          switch (parser.getNumberType()) {
            case INT -> IntNode.valueOf(parser.getIntValue());
            case LONG -> LongNode.valueOf(parser.getLongValue());
            default -> BigIntegerNode.valueOf(parser.getBigIntegerValue());
          };
      case VALUE_NUMBER_FLOAT -> {
        BigDecimal decimal = parser.getDecimalValue();
        yield decimal.signum() == 0 && parser.getText().startsWith("-")
            ? DoubleNode.valueOf(-0.0)
            : DecimalNode.valueOf(decimal);
      }
      case VALUE_TRUE -> BooleanNode.TRUE;
      case VALUE_FALSE -> BooleanNode.FALSE;
      default -> NullNode.instance;
    };
  }

  /** Compact JSON text. */
  public static String write(JsonNode value) {
    return new String(utf8(value), UTF_8);
  }

  /** Compact JSON in UTF-8. */
  public static byte[] utf8(JsonNode value) {
    return generate(out -> write(value, out));
  }

  static byte[] generate(Content content) {
    var bytes = new ByteArrayBuilder();
    try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
      content.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static void write(JsonNode value, JsonGenerator out) throws IOException {
    switch (value.getNodeType()) {
      case OBJECT -> {
        out.writeStartObject();
        for (Map.Entry<String, JsonNode> member : value.properties()) {
          out.writeFieldName(member.getKey());
          write(member.getValue(), out);
        }
        out.writeEndObject();
      }
      case ARRAY -> {
        out.writeStartArray();
        for (JsonNode item : value) {
          write(item, out);
        }
        out.writeEndArray();
      }
      case NUMBER -> {
        switch (value.numberType()) {
          case INT, LONG -> out.writeNumber(value.longValue());
          case BIG_INTEGER -> out.writeNumber(value.bigIntegerValue());
          case FLOAT -> out.writeNumber(value.floatValue());
          case DOUBLE -> out.writeNumber(value.doubleValue());
          case BIG_DECIMAL -> out.writeNumber(value.decimalValue());
        }
      }
      case BOOLEAN -> out.writeBoolean(value.booleanValue());
      case NULL, MISSING -> out.writeNull();
      default -> out.writeString(value.asText());
    }
  }

  /** The length of a text in UTF-8. */
  public static int byteLength(String text) {
    return text.getBytes(UTF_8).length;
  }

  /** A tree as maps, lists and scalars, which every JSON library writes correctly. */
  public static @Nullable Object toPlain(JsonNode value) {
    return switch (value.getNodeType()) {
      case OBJECT -> toMap(value);
      case ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>(value.size());
        value.forEach(item -> items.add(toPlain(item)));
        yield items;
      }
      case NUMBER -> value.numberValue();
      case BOOLEAN -> value.booleanValue();
      case NULL, MISSING -> null;
      default -> value.asText();
    };
  }

  /** As {@link #toPlain}, for an object. */
  public static Map<String, Object> toMap(JsonNode object) {
    Map<String, Object> members = new LinkedHashMap<>();
    object.properties().forEach(member -> members.put(member.getKey(), toPlain(member.getValue())));
    return members;
  }

  /** Maps, collections, scalars and records as a tree. */
  public static JsonNode of(@Nullable Object value) {
    if (value == null) {
      return NullNode.instance;
    } else if (value instanceof JsonNode node) {
      return node;
    } else if (value instanceof Map<?, ?> map) {
      ObjectNode object = object();
      map.forEach((key, member) -> object.set(String.valueOf(key), of(member)));
      return object;
    } else if (value instanceof Collection<?> items) {
      ArrayNode array = array();
      items.forEach(item -> array.add(of(item)));
      return array;
    } else if (value instanceof Number number) {
      return number(number);
    }
    Class<?> type =
        value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
    return Shapes.of(type).write(value);
  }

  private static JsonNode number(Number number) {
    if (number instanceof BigDecimal decimal) {
      return DecimalNode.valueOf(decimal);
    } else if (number instanceof BigInteger integer) {
      return BigIntegerNode.valueOf(integer);
    } else if (number instanceof Double || number instanceof Float) {
      return DoubleNode.valueOf(number.doubleValue());
    }
    long whole = number.longValue();
    return whole == (int) whole ? IntNode.valueOf((int) whole) : LongNode.valueOf(whole);
  }

  /** A number's exact integer value; empty for a fraction, and for one of over 40 digits. */
  public static Optional<BigInteger> integerValue(JsonNode number) {
    if (!number.isNumber() || (!number.isBigDecimal() && !Double.isFinite(number.doubleValue()))) {
      return Optional.empty();
    }
    BigDecimal decimal = number.decimalValue().stripTrailingZeros();
    // Checked first, as 1e999999999 would otherwise be written out.
    return decimal.scale() > 0 || (long) decimal.precision() - decimal.scale() > 40
        ? Optional.empty()
        : Optional.of(decimal.toBigInteger());
  }

  /** The start of a value, short enough for a message. */
  public static String excerpt(JsonNode value) {
    return excerpt(write(value));
  }

  /** The start of a text, short enough for a message. */
  public static String excerpt(String text) {
    return text.length() <= 120 ? text : text.substring(0, text.offsetByCodePoints(0, 50)) + "...";
  }
}
