package io.github.opcuamcp.core.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import io.github.opcuamcp.core.internal.ua.wire.ServerText;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.List;
import java.util.function.Supplier;

/** A tool's answer, ready for any transport. */
public final class Reply {
  /** An image that goes beside the JSON. */
  public record Image(String base64, String mimeType) {}

  private final Supplier<JsonNode> json;
  private final byte[] utf8;
  private final boolean error;
  private final boolean structured;
  private final List<Image> images;

  Reply(
      Supplier<JsonNode> json, byte[] utf8, boolean error, boolean structured, List<Image> images) {
    this.json = Suppliers.memoize(json::get);
    this.utf8 = utf8;
    this.error = error;
    this.structured = structured;
    this.images = List.copyOf(images);
  }

  /** The common error shape. */
  public static Reply of(ToolException failure) {
    JsonNode json = failure.toJson();
    return new Reply(() -> json, Json.utf8(json), true, false, List.of());
  }

  /**
   * This reply with other JSON, for a filter that masks or adds something. The JSON must still fit
   * the tool's output schema.
   */
  public Reply with(JsonNode changed) {
    return new Reply(() -> changed, Json.utf8(changed), error, structured, images);
  }

  /** The answer as a tree, which is built when it is first asked for. Do not change it. */
  public JsonNode json() {
    return json.get();
  }

  /** The answer as compact text. */
  public String text() {
    return new String(utf8, UTF_8);
  }

  /** A copy of the text in UTF-8. */
  public byte[] utf8() {
    return utf8.clone();
  }

  boolean hasMarks() {
    return ServerText.hasMarks(utf8);
  }

  int size() {
    return utf8.length;
  }

  public boolean error() {
    return error;
  }

  /** False for the common error shape, which no output schema describes. */
  public boolean structured() {
    return structured;
  }

  public List<Image> images() {
    return images;
  }

  @Override
  public String toString() {
    return text();
  }
}
