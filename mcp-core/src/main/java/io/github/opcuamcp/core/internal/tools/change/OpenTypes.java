package io.github.opcuamcp.core.internal.tools.change;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.tool.ToolException;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;

/**
 * Plain JSON shows a time, a NodeId, NaN and a long integer as text. Where the declared type is
 * open, that text written back would become a String, and neither the person nor the value read
 * back would show the difference.
 */
final class OpenTypes {
  private OpenTypes() {}

  /**
   * Refuses bare text in a place that holds another type now.
   *
   * @param held the same place of the current value in verbose JSON, where every open one has a
   *     UaType
   */
  static void requireNamedType(JsonNode given, JsonNode held, String path) {
    int type = held.path("UaType").asInt();
    if (type != 0) {
      if (type != OpcUaDataType.String.getTypeId()
          && type != OpcUaDataType.Variant.getTypeId()
          && isText(given)) {
        throw ToolException.invalidArgument(
                path,
                "must name its type, since a "
                    + OpcUaDataType.fromTypeId(type)
                    + " is there now and bare text would become a String")
            .withHint(
                "Write {\"UaType\":"
                    + type
                    + ",\"Value\":...} in its place to keep the type, or UaType 12 for a String.");
      }
      requireNamedType(given.has("UaType") ? given.path("Value") : given, held.path("Value"), path);
    } else if (given.isObject()) {
      given
          .properties()
          .forEach(
              field ->
                  requireNamedType(
                      field.getValue(), held.path(field.getKey()), path + "." + field.getKey()));
    } else {
      for (int i = 0; i < Math.min(given.size(), held.size()); i++) {
        requireNamedType(given.get(i), held.path(i), path + "[" + i + "]");
      }
    }
  }

  private static boolean isText(JsonNode json) {
    return json.isArray() ? isText(json.path(0)) : json.isTextual();
  }
}
