package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.approval.ApprovalRequest;
import io.github.opcuamcp.core.audit.AuditRecord;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlantHostTest {
  static final String SETPOINT = DemoPlant.node("Line1.Oven.Setpoint");
  static final List<ApprovalRequest> asked = new CopyOnWriteArrayList<>();
  static final List<AuditRecord> audit = new CopyOnWriteArrayList<>();
  static DemoPlant plant;
  static OpcUaClient session;
  static PlantHost host;
  static McpSyncClient engineer;
  static McpSyncClient visitor;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    plant = DemoPlant.start();
    session = PlantHost.connect(plant.url());
    host =
        new PlantHost(
            new PlantModule(session, folder.toRealPath(), asked::add, audit::add),
            Map.of(
                "token-1",
                new Caller("engineer", Map.of("role", "engineer")),
                "token-2",
                Caller.of("visitor")));
    engineer = client("token-1");
    visitor = client("token-2");
  }

  @AfterAll
  static void closingLeavesTheHostsSessionOpen() throws Exception {
    engineer.close();
    visitor.close();
    host.close();
    assertEquals(1, plant.sessionCount());
    session.disconnect();
    plant.close();
  }

  private static McpSyncClient client(String token) {
    McpSyncClient client =
        McpClient.sync(
                HttpClientStreamableHttpTransport.builder(host.uri().toString())
                    .requestBuilder(
                        HttpRequest.newBuilder().header("Authorization", "Bearer " + token))
                    .build())
            .requestTimeout(Duration.ofMinutes(1))
            .build();
    client.initialize();
    return client;
  }

  private static JsonNode call(McpSyncClient client, String tool, Map<String, Object> arguments) {
    return Json.parse(
        ((McpSchema.TextContent)
                client
                    .callTool(new McpSchema.CallToolRequest(tool, arguments, null))
                    .content()
                    .get(0))
            .text());
  }

  @Test
  void bothCallersUseThePacks() {
    assertTrue(
        call(visitor, "gms_list_systems", Map.of("sessionName", "plant"))
            .toString()
            .contains("nodeId"));
    assertEquals(
        "°C",
        call(engineer, "ReadValue", Map.of("nodeId", SETPOINT, "sessionName", "plant"))
            .get("unit")
            .asText());
  }

  @Test
  void onlyTheEngineerWritesAndTheHostApprovesAndRecordsIt() {
    Map<String, Object> write = Map.of("nodeId", SETPOINT, "value", "190", "sessionName", "plant");
    assertEquals("denied", call(visitor, "WriteValue", write).get("kind").asText());
    assertEquals(190, call(engineer, "WriteValue", write).get("readBack").asInt());
    assertEquals(
        List.of("engineer"), asked.stream().map(request -> request.caller().id()).toList());
    assertEquals(
        List.of("visitor REFUSAL", "engineer INTENT", "engineer OUTCOME"),
        audit.stream()
            .map(record -> record.access().caller().id() + " " + record.stage())
            .toList());
  }

  @Test
  void sessionsAndFilesBelongToTheirCaller() {
    call(engineer, "Connect", Map.of("endpointUrl", plant.url(), "name", "mine"));
    Map<String, Object> read = Map.of("nodeId", SETPOINT, "sessionName", "mine");
    assertEquals("invalid_argument", call(visitor, "ReadValue", read).get("kind").asText());
    assertFalse(
        call(visitor, "Disconnect", Map.of("name", "mine")).get("disconnected").asBoolean());
    assertTrue(call(engineer, "note_value", read).has("file"));

    // The name is free for the visitor, whose paths do not leave the visitor's own folder.
    assertTrue(call(visitor, "note_value", Map.of("nodeId", SETPOINT)).has("file"));
    assertEquals(
        "invalid_argument",
        call(visitor, "note_value", Map.of("nodeId", SETPOINT, "path", "../other.json"))
            .get("kind")
            .asText());
  }

  @Test
  void theHostsFilterRefusesASecondWatch() {
    Map<String, Object> watch =
        Map.of("nodeIds", List.of(SETPOINT), "durationSeconds", 3, "sessionName", "plant");
    var first =
        CompletableFuture.supplyAsync(
            () -> call(engineer, "WatchValues", watch), task -> new Thread(task).start());
    JsonNode second = call(visitor, "WatchValues", watch);
    assertEquals(
        List.of("", "busy"),
        Stream.of(first.join(), second)
            .map(reply -> reply.path("kind").asText())
            .sorted()
            .toList());
  }

  @Test
  void aForeignOriginAndAStrangerAreTurnedAway() throws Exception {
    HttpRequest.Builder post =
        HttpRequest.newBuilder(host.uri().resolve("/mcp"))
            .POST(HttpRequest.BodyPublishers.ofString("{}"));
    HttpClient http = HttpClient.newHttpClient();
    assertEquals(401, http.send(post.build(), HttpResponse.BodyHandlers.discarding()).statusCode());
    post.header("Authorization", "Bearer token-1").header("Origin", "http://elsewhere.invalid");
    assertEquals(403, http.send(post.build(), HttpResponse.BodyHandlers.discarding()).statusCode());
  }
}
