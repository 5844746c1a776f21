package io.github.opcuamcp.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The thinnest MCP client: one thread writes a line and reads one, so that it adds little to a
 * time.
 */
final class Pipe implements AutoCloseable {
  private final Process process;
  private final OutputStream in;
  private final BufferedReader out;
  private long lastId;

  private Pipe(ProcessBuilder builder) throws IOException {
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("OPCUA_MCP_") || name.startsWith("TIA_"));
    process = builder.start();
    in = process.getOutputStream();
    out = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8), 1 << 16);
    send(
        "initialize",
        "{\"protocolVersion\":\"2025-11-25\",\"capabilities\":{},\"clientInfo\":{\"name\":\"bench\",\"version\":\"1\"}}");
    receive("serverInfo");
    in.write("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n".getBytes(UTF_8));
  }

  /** Our host through its launcher. */
  static Pipe ours(String url, String... flags) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Processes.root().resolve("bin/opcua-mcp").toString(),
                "--state-dir",
                Processes.scratch().toString(),
                "--server",
                "plant=" + url));
    command.addAll(List.of(flags));
    return new Pipe(new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT));
  }

  /** The Node baseline, whose own certificate stays under {@code bench/target}. */
  static Pipe baseline(String url) throws IOException {
    Path folder = Processes.root().resolve("bench/target/baseline");
    var builder =
        new ProcessBuilder("node", folder.resolve("server.mjs").toString(), url)
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("XDG_CONFIG_HOME", folder.resolve("config").toString());
    return new Pipe(builder);
  }

  static String call(String tool, Object... keysAndValues) {
    return Json.write(
        ToolHarness.arguments("name", tool, "arguments", ToolHarness.arguments(keysAndValues)));
  }

  void send(String method, String params) throws IOException {
    in.write(
        ("{\"jsonrpc\":\"2.0\",\"id\":"
                + ++lastId
                + ",\"method\":\""
                + method
                + "\",\"params\":"
                + params
                + "}\n")
            .getBytes(UTF_8));
    in.flush();
  }

  /** The next line, which must hold this text. */
  String receive(String expected) throws IOException {
    String line = out.readLine();
    if (line == null || line.lastIndexOf(expected) < 0) {
      throw new IOException(
          "Expected "
              + expected
              + " in "
              + (line == null ? "no reply" : line.substring(0, Math.min(500, line.length()))));
    }
    return line;
  }

  String ask(String call, String expected) throws IOException {
    send("tools/call", call);
    return receive(expected);
  }

  /** Linux only. */
  double residentMegabytes() throws IOException {
    return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
        .filter(line -> line.startsWith("VmRSS"))
        .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")) / 1024)
        .sum();
  }

  @Override
  public void close() throws IOException {
    in.close();
    process.onExit().join();
  }
}
