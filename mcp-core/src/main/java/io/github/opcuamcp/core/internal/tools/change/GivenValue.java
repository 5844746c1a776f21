package io.github.opcuamcp.core.internal.tools.change;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.ua.wire.ServerText;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.types.UnknownTypeException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;

/**
 * A value as a caller gives it: any JSON, or JSON in a string. A string that is no JSON stands for
 * itself, so that an id, a time or a name from one reply can be passed on as it is.
 */
final class GivenValue {
  private static final Set<OpcUaDataType> TEXTS =
      EnumSet.of(
          OpcUaDataType.String,
          OpcUaDataType.LocalizedText,
          OpcUaDataType.ByteString,
          OpcUaDataType.XmlElement,
          OpcUaDataType.QualifiedName);

  private static final String HOW =
      "Give it as JSON, such as 21.5, true, \"Running\", [1,2] or {\"X\":1}.";

  private GivenValue() {}

  /** JSON that was cut short must not pass for text, whatever the node's type. */
  static void refuseCutOff(JsonNode given, String argument) {
    if (given.isTextual() && given.textValue().matches("(?s)\\s*(\\{[^}]*|\\[[^]]*|\"[^\"]*)")) {
      throw ToolException.invalidArgument(argument, "must be valid JSON, but is not closed")
          .withHint(HOW + " Text that starts with a bracket needs its double quotes.");
    }
  }

  /** For a record of the attempt, before the type is known. */
  static JsonNode asStated(JsonNode given) {
    try {
      return given.isTextual() ? Json.parse(given.textValue()) : given;
    } catch (IllegalArgumentException e) {
      return given;
    }
  }

  static JsonNode read(
      JsonNode given, UaSession session, NodeAddress type, int valueRank, String argument) {
    if (!given.isTextual()) {
      return given;
    }
    Optional<OpcUaDataType> text =
        valueRank < 0 ? builtIn(session, type).filter(TEXTS::contains) : Optional.empty();
    JsonNode parsed;
    try {
      parsed = Json.parse(given.textValue());
    } catch (IllegalArgumentException e) {
      if (text.isEmpty() && given.textValue().matches("(?s)\\s*[\\[{\"].*")) {
        throw ToolException.invalidArgument(argument, String.valueOf(e.getMessage())).withHint(HOW);
      }
      return given;
    }
    // The part number 4711 is text that only looks like JSON.
    boolean meant =
        text.isEmpty()
            || parsed.isTextual()
            || parsed.isNull()
            || (parsed.isArray() && valueRank != -1)
            || (parsed.has("Text") && text.get() == OpcUaDataType.LocalizedText);
    return meant ? parsed : given;
  }

  private static Optional<OpcUaDataType> builtIn(UaSession session, NodeAddress type) {
    try {
      return Optional.of(session.types().withTypes(List.of(type)).wire(type, false).builtIn());
    } catch (UnknownTypeException e) {
      // Converting the value says so.
      return Optional.empty();
    }
  }

  /** Refuses new text that the server's character set would garble. */
  static void requireEncodable(UaSession session, JsonNode old, JsonNode value, String argument) {
    ServerText text = session.types().text();
    if (text.charset().isEmpty() || value.equals(old)) {
      return;
    } else if (value.isTextual() && !text.canEncode(value.textValue())) {
      throw ToolException.invalidArgument(
          argument,
          "must have only characters of the server's charset "
              + text.charset().get()
              + "; "
              + Json.excerpt(value)
              + " does not");
    }
    value
        .properties()
        .forEach(
            member ->
                requireEncodable(
                    session,
                    old.path(member.getKey()),
                    member.getValue(),
                    argument + "." + member.getKey()));
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      requireEncodable(session, old.path(i), value.get(i), argument + "[" + i + "]");
    }
  }
}
