package io.github.opcuamcp.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.ToolHarness;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** An MCP client over HTTP that shares no code with the host. */
final class Client {
  static final String MODERN = "2026-07-28";

  private final HttpClient http;
  private final URI endpoint;
  private final Map<String, String> headers = new ConcurrentHashMap<>();
  private final AtomicInteger lastId = new AtomicInteger();

  Client(HttpClient http, URI endpoint, String token) {
    this.http = http;
    this.endpoint = endpoint;
    headers.put("Accept", "application/json, text/event-stream");
    headers.put("Content-Type", "application/json");
    if (!token.isEmpty()) {
      headers.put("Authorization", "Bearer " + token);
    }
  }

  Client with(String header, String value) {
    headers.put(header, value);
    return this;
  }

  String session() {
    return headers.get("Mcp-Session-Id");
  }

  HttpRequest request(String method, String path, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(endpoint.resolve(path))
            .version(HttpClient.Version.HTTP_1_1)
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    headers.forEach(request::header);
    return request.build();
  }

  CompletableFuture<HttpResponse<String>> send(String method, String path, String body) {
    return http.sendAsync(request(method, path, body), HttpResponse.BodyHandlers.ofString());
  }

  HttpResponse<String> get(String path) {
    return send("GET", path, "").join();
  }

  HttpResponse<String> post(String body) {
    return send("POST", "/mcp", body).join();
  }

  String message(String method, Object params) {
    return "{\"jsonrpc\":\"2.0\",\"id\":%d,\"method\":\"%s\",\"params\":%s}"
        .formatted(lastId.incrementAndGet(), method, params);
  }

  String toolCall(String tool, Object... keysAndValues) {
    return message(
        "tools/call",
        ToolHarness.arguments("name", tool, "arguments", ToolHarness.arguments(keysAndValues)));
  }

  HttpResponse<String> hello(String capabilities) {
    return post(
        message(
            "initialize",
            "{\"protocolVersion\":\"2025-11-25\",\"capabilities\":"
                + capabilities
                + ",\"clientInfo\":{\"name\":\"test\",\"version\":\"1\"}}"));
  }

  Client initialize() {
    return initialize("{}");
  }

  Client initialize(String capabilities) {
    HttpResponse<String> hello = hello(capabilities);
    assertThat(hello.statusCode()).as(hello.body()).isEqualTo(200);
    with("Mcp-Session-Id", hello.headers().firstValue("Mcp-Session-Id").orElseThrow());
    assertThat(post("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}").statusCode())
        .isEqualTo(202);
    return this;
  }

  /** A call in the 2026 protocol. It sets that protocol's headers. */
  ObjectNode modernParams(String tool, Object... keysAndValues) {
    with("MCP-Protocol-Version", MODERN).with("Mcp-Method", "tools/call").with("Mcp-Name", tool);
    return ToolHarness.arguments(
        "name",
        tool,
        "arguments",
        ToolHarness.arguments(keysAndValues),
        "_meta",
        Map.of(
            "io.modelcontextprotocol/protocolVersion",
            MODERN,
            "io.modelcontextprotocol/clientInfo",
            Map.of("name", "test", "version", "1"),
            "io.modelcontextprotocol/clientCapabilities",
            Map.of("elicitation", Map.of("form", Map.of()))));
  }

  /** The messages of a response, as they come. */
  Iterator<JsonNode> stream(String body) {
    return messages(
            http.sendAsync(request("POST", "/mcp", body), HttpResponse.BodyHandlers.ofLines())
                .join()
                .body())
        .iterator();
  }

  static Stream<JsonNode> messages(Stream<String> lines) {
    return lines
        .map(line -> line.replaceFirst("^data: ?", ""))
        .filter(line -> line.startsWith("{"))
        .map(Json::parse);
  }

  static JsonNode last(HttpResponse<String> response) {
    return messages(response.body().lines())
        .reduce((first, second) -> second)
        .orElseThrow(() -> new AssertionError(response + " " + response.body()));
  }

  /** The JSON in the reply's text block. */
  JsonNode call(String tool, Object... keysAndValues) {
    return HostProcess.text(last(post(toolCall(tool, keysAndValues))).path("result"));
  }
}
