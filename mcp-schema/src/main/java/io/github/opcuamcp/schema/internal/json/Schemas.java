package io.github.opcuamcp.schema.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.schema.model.TypeClosure;
import java.util.Arrays;
import java.util.List;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;

/** The small pieces that all JSON documents are made of. Each call gives a new node. */
final class Schemas {
  static final String DIALECT = "https://json-schema.org/draft/2020-12/schema";

  private static final Escaper SEGMENT = new PercentEscaper("-._~", false);

  private Schemas() {}

  static ObjectNode type(String name) {
    return Json.object().put("type", name);
  }

  static ObjectNode string(String format) {
    return type("string").put("format", format);
  }

  static ObjectNode integer(long min, long max) {
    return type("integer").put("minimum", min).put("maximum", max);
  }

  /** The range of an integer of at most 32 bits. */
  static ObjectNode integer(OpcUaDataType type) {
    return switch (type) {
      case SByte -> integer(Byte.MIN_VALUE, Byte.MAX_VALUE);
      case Int16 -> integer(Short.MIN_VALUE, Short.MAX_VALUE);
      case Int32 -> integer(Integer.MIN_VALUE, Integer.MAX_VALUE);
      default -> integer(0, (1L << TypeClosure.bitsOf(type)) - 1);
    };
  }

  static ObjectNode strings(List<String> values) {
    return type("string").set("enum", texts(values));
  }

  static ObjectNode notANumber() {
    return strings(List.of("NaN", "Infinity", "-Infinity"));
  }

  static ObjectNode array(JsonNode items) {
    return type("array").set("items", items);
  }

  /** An object with these properties and no others. */
  static ObjectNode closed(ObjectNode properties, List<String> required) {
    ObjectNode schema = type("object").set("properties", properties);
    return require(schema, required).put("additionalProperties", false);
  }

  static ObjectNode require(ObjectNode schema, List<String> required) {
    return required.isEmpty() ? schema : schema.set("required", texts(required));
  }

  /** Names and their schemas in turn. */
  static ObjectNode properties(Object... namesAndSchemas) {
    ObjectNode properties = Json.object();
    for (int i = 0; i < namesAndSchemas.length; i += 2) {
      properties.set((String) namesAndSchemas[i], (JsonNode) namesAndSchemas[i + 1]);
    }
    return properties;
  }

  /** {@code keyword} is oneOf, anyOf or allOf. */
  static ObjectNode combine(String keyword, JsonNode... schemas) {
    return Json.object().set(keyword, Json.array().addAll(Arrays.asList(schemas)));
  }

  static ObjectNode orNull(JsonNode schema) {
    return combine("anyOf", schema, type("null"));
  }

  /** Booleans, numbers and statuses have no null (OPC 10000-6, table 1). */
  static boolean isNullable(OpcUaDataType type) {
    return type.getTypeId() >= OpcUaDataType.String.getTypeId() && type != OpcUaDataType.StatusCode;
  }

  /** Percent-encodes all but a URI's unreserved characters. A lone surrogate becomes a ?. */
  static String escape(String text) {
    return SEGMENT.escape(new String(text.getBytes(UTF_8), UTF_8));
  }

  static ArrayNode texts(List<String> values) {
    ArrayNode array = Json.array();
    values.forEach(array::add);
    return array;
  }
}
