package io.github.opcuamcp.core.value;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.Spelling;
import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.core.types.Definition;
import io.github.opcuamcp.core.types.TypeModel;
import io.github.opcuamcp.core.types.UnknownTypeException;
import io.github.opcuamcp.core.types.Wire;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.jspecify.annotations.Nullable;

/** Reads structures and unions. Only the compact form may leave a mandatory field out. */
record StructureReader(ValueReader values, ScalarReader scalars) {
  StructValue read(JsonNode json, DataType type, String path, int depth) {
    TypeModel model = values.model(type.id());
    Definition.Structure structure = model.structureOf(type);
    List<String> names = structure.fields().stream().map(Definition.Field::name).toList();
    ScalarReader.require(
        json.isObject(),
        json,
        "an object of type " + type.name() + " with the fields " + String.join(", ", names));
    boolean compact = scalars.form() == JsonForm.COMPACT;
    String selector =
        !compact
            ? null
            : structure.isUnion()
                ? "SwitchField"
                : structure.hasOptionalFields() ? "EncodingMask" : null;
    json.fieldNames()
        .forEachRemaining(
            key -> {
              if (!names.contains(key) && !key.equals(selector)) {
                values.problem(
                    path + "." + Json.excerpt(key),
                    "is no field of " + type.name() + ". " + Spelling.hint(key, names));
              }
            });
    long selection =
        selector == null
            ? 0
            : scalars
                .optional(json, selector, OpcUaDataType.UInt32, UInteger.class)
                .map(UInteger::longValue)
                .orElse(0L);
    long optionalCount = structure.fields().stream().filter(Definition.Field::optional).count();
    if (structure.isUnion()
        ? selection > names.size()
        : optionalCount < 32 && selection >> optionalCount != 0) {
      values.problem(
          path + "." + selector, "selects a field that " + type.name() + " does not have");
    } else if (structure.isUnion() && !compact && names.stream().filter(json::has).count() > 1) {
      values.problem(
          path, "must have at most one of " + String.join(", ", names) + ", since it is a union");
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    int bit = 0;
    for (int i = 0; i < names.size(); i++) {
      Definition.Field field = structure.fields().get(i);
      String at = path + "." + field.name();
      JsonNode member = json.get(field.name());
      boolean selected =
          structure.isUnion()
              ? selection == i + 1
              : field.optional() && (selection >> bit & 1) != 0;
      bit += field.optional() ? 1 : 0;
      boolean present =
          !(structure.isUnion() || field.optional()) || (compact ? selected : member != null);
      if (!present) {
        if (member != null) {
          values.problem(at, "is not selected by " + selector);
        }
      } else if (member == null && !compact) {
        values.problem(at, "is required");
      } else {
        fields.put(
            field.name(), values.at(at, () -> field(member, field, model.wire(field), at, depth)));
      }
    }
    return new StructValue(type, fields);
  }

  private @Nullable Object field(
      @Nullable JsonNode json, Definition.Field field, Wire wire, String path, int depth) {
    if (field.valueRank() == -1) {
      return json != null
          ? item(json, field, wire, path, depth)
          : wire.inline()
              ? values.item(Json.object(), wire, path, depth)
              : BuiltIns.defaultOf(wire.builtIn());
    } else if (field.valueRank() < 1) {
      throw new UnknownTypeException("the field has no fixed ValueRank");
    } else if (json == null || json.isNull()) {
      return null;
    }
    boolean flat = field.valueRank() > 1 && scalars.form() != JsonForm.PLAIN;
    if (flat) {
      ScalarReader.members(json, "Array", "Dimensions");
    }
    ArrayShape shape =
        (flat
                ? ArrayShape.flat(json, "Array", path)
                : ArrayShape.nested(json, field.valueRank(), path))
            .within(field.arrayDimensions());
    ScalarReader.require(
        shape.dimensions().size() == field.valueRank(),
        json,
        "a matrix of " + field.valueRank() + " dimensions");
    @Nullable Object[] items = new Object[shape.items().size()];
    Arrays.setAll(items, i -> item(shape.items().get(i), field, wire, shape.paths().get(i), depth));
    return field.valueRank() == 1
        ? items
        : new MatrixValue(Arrays.asList(items), shape.dimensions());
  }

  private @Nullable Object item(
      JsonNode json, Definition.Field field, Wire wire, String path, int depth) {
    Object value = values.item(json, wire, path, depth);
    int length =
        value instanceof String text
            ? values.byteLength(text)
            : value instanceof ByteString bytes ? bytes.length() : 0;
    if (field.maxStringLength() > 0 && length > field.maxStringLength()) {
      values.problem(
          path, "must have at most " + field.maxStringLength() + " bytes, not " + length);
    }
    return value;
  }
}
