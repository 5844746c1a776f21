package io.github.opcuamcp.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.github.opcuamcp.core.json.Json;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A stdio MCP server in a process of its own, and a client that shares no code with it. Any line on
 * its standard output that is no JSON-RPC, and any second reply to a request, fails {@link #close}.
 */
public final class HostProcess implements AutoCloseable {
  /** How a command ended. */
  public record Exit(int code, String out, String err) {}

  private final Process process;
  private final OutputStream in;
  private final Thread reader;
  private final Map<Long, CompletableFuture<JsonNode>> pending = new ConcurrentHashMap<>();
  private final List<JsonNode> others = new CopyOnWriteArrayList<>();
  private final List<String> faults = new CopyOnWriteArrayList<>();
  private final AtomicLong lastId = new AtomicLong();
  private volatile Function<String, JsonNode> person = question -> null;

  /** Starts any command. Its standard error goes to ours. */
  public HostProcess(List<String> command, Map<String, String> environment) {
    process =
        launch(
            command,
            environment,
            builder -> builder.redirectError(ProcessBuilder.Redirect.INHERIT));
    in = process.getOutputStream();
    reader = new Thread(this::read, "host-reader");
    reader.setDaemon(true);
    reader.start();
  }

  /** The command that runs the packaged jar. */
  public static List<String> jar(String... arguments) {
    String jar =
        Path.of(System.getProperty("project.root", "."), "mcp-host-stdio/target/opcua-mcp.jar")
            .toString();
    return Stream.concat(
            Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx128m",
                "-jar",
                jar),
            Stream.of(arguments))
        .toList();
  }

  /**
   * Starts the jar with its state in a folder, and initializes as a client that cannot be asked.
   */
  public static HostProcess serve(Path stateDir, String... flags) {
    return start(stateDir, flags).initialize();
  }

  /** As {@link #serve}, before {@code initialize}. */
  public static HostProcess start(Path stateDir, String... flags) {
    return new HostProcess(
        Stream.concat(jar(flags).stream(), Stream.of("--state-dir", stateDir.toString())).toList(),
        Map.of());
  }

  /** Runs a command of the jar to its end. */
  public static Exit run(String... arguments) {
    return run(jar(arguments), "");
  }

  public static Exit run(List<String> command, String input) {
    Process process = launch(command, Map.of(), builder -> {});
    CompletableFuture<String> err =
        CompletableFuture.supplyAsync(
            () -> process.errorReader(UTF_8).lines().collect(joining("\n")),
            task -> new Thread(task).start());
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String out = process.inputReader(UTF_8).lines().collect(joining("\n"));
    return new Exit(process.onExit().join().exitValue(), out, err.join());
  }

  private static Process launch(
      List<String> command, Map<String, String> environment, Consumer<ProcessBuilder> adjust) {
    var builder = new ProcessBuilder(command);
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("OPCUA_MCP_") || name.startsWith("TIA_"));
    builder.environment().putAll(environment);
    adjust.accept(builder);
    try {
      return builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public HostProcess initialize() {
    return initialize(Json.object());
  }

  /**
   * Initializes as a client whose person answers each question with an elicitation result, or null
   * for silence.
   */
  public HostProcess initialize(Function<String, JsonNode> answers) {
    person = answers;
    return initialize(ToolHarness.json("{'elicitation':{}}"));
  }

  public static JsonNode yes() {
    return ToolHarness.json("{'action':'accept','content':{'approve':true}}");
  }

  public static JsonNode no() {
    return ToolHarness.json("{'action':'decline'}");
  }

  private HostProcess initialize(JsonNode capabilities) {
    result(
        "initialize",
        ToolHarness.arguments(
            "protocolVersion",
            "2025-11-25",
            "capabilities",
            capabilities,
            "clientInfo",
            Map.of("name", "test", "version", "1")));
    sendNotification("notifications/initialized", Json.object());
    return this;
  }

  /** Sends a request, and gives the whole response. Its id is {@link #lastId}. */
  public CompletableFuture<JsonNode> request(String method, JsonNode params) {
    return request(method, Json.write(params));
  }

  public CompletableFuture<JsonNode> request(String method, String params) {
    return request(lastId.incrementAndGet(), method, params);
  }

  /** As {@link #request(String, String)}, under an id from {@link #newId}. */
  public CompletableFuture<JsonNode> request(long id, String method, String params) {
    var response = new CompletableFuture<JsonNode>();
    pending.put(id, response);
    sendLine(
        "{\"jsonrpc\":\"2.0\",\"id\":"
            + id
            + ",\"method\":\""
            + method
            + "\",\"params\":"
            + params
            + "}");
    return response;
  }

  public long newId() {
    return lastId.incrementAndGet();
  }

  public long lastId() {
    return lastId.get();
  }

  public JsonNode result(String method, JsonNode params) {
    JsonNode response = request(method, params).orTimeout(2, TimeUnit.MINUTES).join();
    if (!response.has("result")) {
      throw new AssertionError(method + " answered " + response);
    }
    return response.get("result");
  }

  /** A tool's whole MCP result. Keys and values come in turn. */
  public JsonNode call(String tool, Object... keysAndValues) {
    return result(
        "tools/call",
        ToolHarness.arguments("name", tool, "arguments", ToolHarness.arguments(keysAndValues)));
  }

  /** The JSON in a result's text block. */
  public static JsonNode text(JsonNode result) {
    return Json.parse(result.at("/content/0/text").asText());
  }

  public JsonNode ok(String tool, Object... keysAndValues) {
    JsonNode result = call(tool, keysAndValues);
    assertThat(result.path("isError").asBoolean())
        .as("%s answered %s", tool, result.at("/content/0/text"))
        .isFalse();
    assertThat(text(result)).isEqualTo(result.get("structuredContent"));
    return result.get("structuredContent");
  }

  public JsonNode fails(String kind, String tool, Object... keysAndValues) {
    JsonNode result = call(tool, keysAndValues);
    assertThat(result.path("isError").asBoolean() ? text(result).path("kind").asText() : "success")
        .as("%s answered %s", tool, result.at("/content/0/text"))
        .isEqualTo(kind);
    return text(result);
  }

  public void cancel(long id) {
    sendNotification("notifications/cancelled", Json.object().put("requestId", id));
  }

  private void sendNotification(String method, JsonNode params) {
    sendLine(
        Json.write(ToolHarness.arguments("jsonrpc", "2.0", "method", method, "params", params)));
  }

  public void sendLine(String line) {
    send((line + "\n").getBytes(UTF_8));
  }

  public synchronized void send(byte[] bytes) {
    try {
      in.write(bytes);
      in.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Notifications, and errors without a numeric id, so far. */
  public List<JsonNode> others() {
    return List.copyOf(others);
  }

  public Process process() {
    return process;
  }

  private void read() {
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      lines.lines().forEach(this::receive);
    } catch (IOException | UncheckedIOException e) {
      // The process was killed.
    }
    pending
        .values()
        .forEach(response -> response.completeExceptionally(new EOFException("The host ended")));
  }

  private void receive(String line) {
    JsonNode message;
    try {
      message = Json.parse(line);
    } catch (IllegalArgumentException e) {
      message = NullNode.instance;
    }
    if (!message.path("jsonrpc").asText().equals("2.0")) {
      faults.add("not protocol: " + Json.excerpt(line));
    } else if (message.path("method").asText().equals("elicitation/create")) {
      JsonNode answer = person.apply(message.at("/params/message").asText());
      if (answer != null) {
        sendLine(
            Json.write(
                ToolHarness.arguments(
                    "jsonrpc", "2.0", "id", message.get("id"), "result", answer)));
      }
    } else if (message.has("method") || !message.path("id").isNumber()) {
      others.add(message);
    } else {
      CompletableFuture<JsonNode> response = pending.remove(message.get("id").asLong());
      if (response == null) {
        faults.add("unasked reply: " + Json.excerpt(line));
      } else {
        response.complete(message);
      }
    }
  }

  /** Ends the input, and waits for the process to exit by itself. */
  @Override
  public void close() {
    try {
      in.close();
      assertThat(process.waitFor(40, TimeUnit.SECONDS))
          .as("The host exits at the end of its input")
          .isTrue();
      reader.join();
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    } finally {
      process.destroyForcibly();
    }
    assertThat(faults).isEmpty();
  }
}
