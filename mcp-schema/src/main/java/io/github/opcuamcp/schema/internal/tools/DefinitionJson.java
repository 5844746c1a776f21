package io.github.opcuamcp.schema.internal.tools;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.core.types.Definition;
import java.util.List;

/** A definition as the verbose JSON of the DataTypeDefinition attribute. */
final class DefinitionJson {
  private static final List<String> STRUCTURE_TYPES =
      List.of(
          "Structure",
          "StructureWithOptionalFields",
          "Union",
          "StructureWithSubtypedValues",
          "UnionWithSubtypedValues");

  private DefinitionJson() {}

  /** A simple type has none, and gives JSON's null. */
  static JsonNode of(DataType type) {
    if (type.definition() instanceof Definition.Structure structure) {
      return structure(type, structure);
    } else if (type.definition() instanceof Definition.Enumeration items) {
      return items(items.items());
    }
    return type.definition() instanceof Definition.OptionSet options
        ? items(options.bits())
        : NullNode.instance;
  }

  private static JsonNode structure(DataType type, Definition.Structure structure) {
    boolean subtyped = structure.fields().stream().anyMatch(Definition.Field::allowSubtypes);
    int kind =
        structure.hasOptionalFields()
            ? 1
            : structure.isUnion() ? (subtyped ? 4 : 2) : subtyped ? 3 : 0;
    ObjectNode json =
        Json.object()
            .put("DefaultEncodingId", type.binaryEncoding().map(NodeAddress::toString).orElse(null))
            .put("BaseDataType", type.supertype().map(NodeAddress::toString).orElse(null))
            .put("StructureType", STRUCTURE_TYPES.get(kind) + "_" + kind);
    ArrayNode fields = json.putArray("Fields");
    for (Definition.Field field : structure.fields()) {
      ObjectNode entry = fields.addObject().put("Name", field.name());
      entry.set("Description", text(field.description()));
      entry.put("DataType", field.type().toString()).put("ValueRank", field.valueRank());
      entry.set(
          "ArrayDimensions",
          field.arrayDimensions().isEmpty() ? NullNode.instance : Json.of(field.arrayDimensions()));
      // IsOptional has two meanings, by the StructureType (OPC 10000-3, 8.51).
      entry
          .put("MaxStringLength", field.maxStringLength())
          .put("IsOptional", kind > 2 ? field.allowSubtypes() : field.optional());
    }
    return json;
  }

  private static JsonNode items(List<Definition.Item> items) {
    ObjectNode json = Json.object();
    ArrayNode fields = json.putArray("Fields");
    for (Definition.Item item : items) {
      ObjectNode entry = fields.addObject().put("Value", Long.toString(item.value()));
      entry.set("DisplayName", text(item.name()));
      entry.set("Description", text(item.description()));
      entry.put("Name", item.name());
    }
    return json;
  }

  private static ObjectNode text(String text) {
    return text.isEmpty() ? Json.object() : Json.object().put("Text", text);
  }
}
