package io.github.opcuamcp.core.call;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.List;

/**
 * A tool's answer, ready for any transport.
 *
 * @param text {@code json} as compact text
 * @param structured false for the common error shape, which no output schema describes
 */
public record Reply(
    JsonNode json, String text, boolean error, boolean structured, List<Image> images) {
  /** An image that goes beside the JSON. */
  public record Image(String base64, String mimeType) {}

  public Reply {
    images = List.copyOf(images);
  }

  public static Reply of(ToolException failure) {
    JsonNode json = failure.toJson();
    return new Reply(json, Json.write(json), true, false, List.of());
  }
}
