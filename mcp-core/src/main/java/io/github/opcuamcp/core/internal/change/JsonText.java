package io.github.opcuamcp.core.internal.change;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;

/** Arguments that hold JSON in a string. */
final class JsonText {
  private JsonText() {}

  static JsonNode parse(String text, String argument) {
    try {
      return Json.parse(text);
    } catch (IllegalArgumentException e) {
      throw ToolException.invalidArgument(argument, String.valueOf(e.getMessage()))
          .withHint(
              "Write it as JSON: 21.5, true, [1,2], {\"X\":1}, and text or a name in double quotes: \"Running\".");
    }
  }
}
