package io.github.opcuamcp.host.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.json.Json;
import java.io.PrintStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes whole JSON-RPC lines, one at a time. */
final class LineWriter {
  private final PrintStream out;

  LineWriter(PrintStream out) {
    this.out = out;
  }

  private static ObjectNode envelope() {
    return Json.object().put("jsonrpc", "2.0");
  }

  void result(Object id, JsonNode result) {
    send(envelope().<ObjectNode>set("id", Json.of(id)).set("result", result));
  }

  void error(@Nullable Object id, int code, String message) {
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
  void toolResult(Object id, Reply reply) {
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
    byte[] json = reply.text().getBytes(UTF_8);
    write(
        bytes(
            "{\"jsonrpc\":\"2.0\",\"id\":"
                + (id instanceof String ? Json.write(Json.of(id)) : id)
                + ",\"result\":{\"content\":[{\"type\":\"text\",\"text\":\""),
        quoted(json),
        bytes(tail.toString()),
        reply.structured() ? json : new byte[0],
        bytes("}}\n"));
  }

  /** Compact JSON holds no control character, so only these two need a backslash. */
  private static byte[] quoted(byte[] json) {
    byte[] quoted = new byte[json.length * 2];
    int length = 0;
    for (byte next : json) {
      if (next == '"' || next == '\\') {
        quoted[length++] = '\\';
      }
      quoted[length++] = next;
    }
    return Arrays.copyOf(quoted, length);
  }

  private void send(JsonNode message) {
    line(bytes(Json.write(message)));
  }

  void line(byte[] json) {
    write(json, bytes("\n"));
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  private void write(byte[]... parts) {
    byte[] line = Bytes.concat(parts);
    synchronized (this) {
      out.write(line, 0, line.length);
      out.flush();
    }
  }
}
