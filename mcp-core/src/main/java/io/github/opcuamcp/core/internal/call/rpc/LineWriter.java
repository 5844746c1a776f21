package io.github.opcuamcp.core.internal.call.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.json.Json;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** Writes whole JSON-RPC lines, one at a time. */
public final class LineWriter {
  private static final byte[] END_OF_RESULT = bytes("}}\n");
  private static final byte[] END_OF_LINE = bytes("\n");

  private final PrintStream out;

  private final byte[] buffer;
  private int length;

  public LineWriter(PrintStream out, int bufferBytes) {
    this.out = out;
    buffer = new byte[bufferBytes];
  }

  private static ObjectNode envelope() {
    return Json.object().put("jsonrpc", "2.0");
  }

  void result(Object id, JsonNode result) {
    send(envelope().<ObjectNode>set("id", Json.of(id)).set("result", result));
  }

  /** For a result that is JSON text already. */
  void result(Object id, String json) {
    line(
        bytes(
            "{\"jsonrpc\":\"2.0\",\"id\":"
                + Json.write(Json.of(id))
                + ",\"result\":"
                + json
                + "}"));
  }

  public void error(@Nullable Object id, int code, String message) {
    send(
        envelope()
            .<ObjectNode>set("id", Json.of(id))
            .set("error", Json.object().put("code", code).put("message", message)));
  }

  void request(String id, String method, JsonNode params) {
    send(envelope().put("id", id).put("method", method).set("params", params));
  }

  void notification(String method, JsonNode params) {
    send(envelope().put("method", method).set("params", params));
  }

  /** A tool's reply is JSON already, so it is copied into the line and not written again. */
  public void toolResult(Object id, Reply reply) {
    var tail = new StringBuilder("\"}");
    for (Reply.Image image : reply.images()) {
      tail.append(',')
          .append(
              Json.write(
                  Json.object()
                      .put("type", "image")
                      .put("data", image.base64())
                      .put("mimeType", image.mimeType())));
    }
    tail.append("],\"isError\":")
        .append(reply.error())
        .append(reply.structured() ? ",\"structuredContent\":" : "");
    byte[] head =
        bytes(
            "{\"jsonrpc\":\"2.0\",\"id\":"
                + (id instanceof String ? Json.write(Json.of(id)) : id)
                + ",\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"");
    byte[] json = reply.utf8();
    byte[] middle = bytes(tail.toString());
    // Nothing in here allocates, so a lack of memory cannot leave half a line.
    synchronized (this) {
      append(head);
      appendQuoted(json);
      append(middle);
      if (reply.structured()) {
        append(json);
      }
      append(END_OF_RESULT);
      flush();
    }
  }

  /** Compact JSON holds no control character, so only these two need a backslash. */
  private void appendQuoted(byte[] json) {
    byte[] to = buffer;
    for (int at = 0; at < json.length; ) {
      if (length > to.length - 2) {
        flush();
      }
      int filled = length;
      for (int end = Math.min(json.length, at + (to.length - filled) / 2); at < end; at++) {
        byte next = json[at];
        if (next == '"' || next == '\\') {
          to[filled++] = '\\';
        }
        to[filled++] = next;
      }
      length = filled;
    }
  }

  private void send(JsonNode message) {
    line(Json.utf8(message));
  }

  public synchronized void line(byte[] json) {
    append(json);
    append(END_OF_LINE);
    flush();
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  private void append(byte[] bytes) {
    for (int at = 0; at < bytes.length; ) {
      if (length == buffer.length) {
        flush();
      }
      int count = Math.min(bytes.length - at, buffer.length - length);
      System.arraycopy(bytes, at, buffer, length, count);
      length += count;
      at += count;
    }
  }

  private void flush() {
    out.write(buffer, 0, length);
    out.flush();
    length = 0;
  }
}
