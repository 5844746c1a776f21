package io.github.opcuamcp.host.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.modelcontextprotocol.json.McpJsonMapper;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes whole lines, one at a time. */
final class LineWriter {
  private final PrintStream out;
  private final McpJsonMapper mapper;

  LineWriter(PrintStream out, McpJsonMapper mapper) {
    this.out = out;
    this.mapper = mapper;
  }

  void send(Object message) {
    try {
      write(mapper.writeValueAsBytes(message));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void error(@Nullable Object id, int code, String message) {
    ObjectNode json = Json.object().put("jsonrpc", "2.0").set("id", Json.of(id));
    json.putObject("error").put("code", code).put("message", message);
    write(Json.write(json).getBytes(UTF_8));
  }

  private void write(byte[] json) {
    byte[] line = Arrays.copyOf(json, json.length + 1);
    line[json.length] = '\n';
    synchronized (this) {
      out.write(line, 0, line.length);
      out.flush();
    }
  }
}
