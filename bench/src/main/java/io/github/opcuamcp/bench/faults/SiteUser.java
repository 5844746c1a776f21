package io.github.opcuamcp.bench.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.ToolHarness;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** A user of the HTTP host, in one MCP session. The name is the token too. */
final class SiteUser implements User {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final AtomicLong lastId = new AtomicLong();
  private final String name;
  private final HttpRequest.Builder request;

  SiteUser(URI endpoint, String name) {
    this.name = name;
    request =
        HttpRequest.newBuilder(endpoint)
            .headers(
                "Authorization",
                "Bearer " + name,
                "Content-Type",
                "application/json",
                "Accept",
                "application/json, text/event-stream");
    JsonNode hello =
        ToolHarness.json(
            "{'protocolVersion':'2025-11-25','capabilities':{},'clientInfo':{'name':'soak','version':'1'}}");
    request.header(
        "Mcp-Session-Id",
        post(message("initialize", hello).put("id", 0))
            .join()
            .headers()
            .firstValue("Mcp-Session-Id")
            .orElseThrow());
    post(message("notifications/initialized", Json.object())).join();
  }

  private static ObjectNode message(String method, JsonNode params) {
    return ToolHarness.arguments("jsonrpc", "2.0", "method", method, "params", params);
  }

  private CompletableFuture<HttpResponse<String>> post(JsonNode message) {
    return http.sendAsync(
        request.copy().POST(HttpRequest.BodyPublishers.ofString(Json.write(message))).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long newId() {
    return lastId.incrementAndGet();
  }

  @Override
  public CompletableFuture<JsonNode> send(long id, ObjectNode params) {
    return post(message("tools/call", params).put("id", id))
        .thenApply(
            response ->
                response
                    .body()
                    .lines()
                    .map(line -> line.replaceFirst("^data: ?", ""))
                    .filter(line -> line.startsWith("{"))
                    .reduce((earlier, later) -> later)
                    .map(Json::parse)
                    .orElseThrow());
  }

  @Override
  public void cancel(long id) {
    post(message("notifications/cancelled", Json.object().put("requestId", id))).join();
  }
}
