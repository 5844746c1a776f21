package io.github.opcuamcp.core.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.settings.EndpointUrl;
import io.github.opcuamcp.core.settings.ServerOptions;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.demo.plant.PlantNamespace;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.TcpProxy;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.sdk.client.OpcUaClientConfig;
import org.eclipse.milo.opcua.sdk.client.SessionActivityListener;
import org.eclipse.milo.opcua.sdk.server.nodes.UaVariableNode;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.Matrix;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UByte;
import org.eclipse.milo.opcua.stack.core.types.structured.EndpointDescription;
import org.eclipse.milo.opcua.stack.core.util.EndpointUtil;
import org.eclipse.milo.opcua.stack.transport.client.tcp.OpcTcpClientTransportConfig;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real server, behind a proxy that makes it send what real controllers do. */
class OddBytesTest {
  static DemoPlant plant;
  @TempDir Path state;
  TcpProxy proxy;

  @BeforeAll
  static void start() {
    plant = DemoPlant.start();
  }

  @AfterAll
  static void stop() {
    plant.close();
  }

  @BeforeEach
  void connect() throws IOException {
    proxy = new TcpProxy(plant.port());
  }

  @AfterEach
  void disconnect() throws IOException {
    proxy.close();
  }

  private ToolHarness tools(ServerOptions.Builder options) {
    return ToolHarness.of(
        Fixtures.core(
            Fixtures.writing(state)
                .server(ServerSettings.of("plant", proxy.url()).withOptions(options.build()))));
  }

  private static UaVariableNode variable(String name, NodeId type, Object value) {
    return PlantNamespace.writable(
        plant.namespace().variable(NodeIds.ObjectsFolder, name, type, value));
  }

  private static String id(UaVariableNode node) {
    return NodeAddress.of(node.getNodeId()).toString();
  }

  @Test
  void textThatIsNoUtf8IsFlaggedEverywhereAndCanBeUsedAgain() {
    UaVariableNode node = variable("Oilpump", NodeIds.String, "Oilpump on");
    proxy.disguise("Oilpump", "Ölpumpe");
    try (ToolHarness tools = tools(ServerOptions.builder())) {
      JsonNode found = tools.ok("FindNodes", "query", "lpumpe");
      String id = found.at("/matches/0/nodeId").asText();
      assertThat(id).endsWith("s=⟦D6⟧lpumpe");
      JsonNode read = tools.ok("ReadValue", "nodeId", id);
      JsonNode watched = tools.ok("WatchValues", "nodeIds", List.of(id), "maximumNotifications", 1);
      assertThat(List.of(read.get("value"), watched.at("/changes/0/value")))
          .map(JsonNode::asText)
          .containsOnly("⟦D6⟧lpumpe on");
      assertThat(List.of(found, read, watched))
          .allMatch(reply -> reply.path("textNotUtf8").asBoolean());
      assertThat(read.get("textNote").asText()).contains("charset");
      tools.ok(
          "WriteValue",
          "nodeId",
          id,
          "value",
          "⟦D6⟧lpumpe off",
          "expectedValue",
          read.get("value"));
      assertThat(node.getValue().value().value()).isEqualTo("Oilpump off");
      assertThat(tools.ok("ReadValue", "nodeId", "i=2259").has("textNotUtf8")).isFalse();
    }
  }

  @Test
  void aCharsetIsUsedInBothDirections() {
    UaVariableNode node = variable("Status", NodeIds.String, "Oiltank full");
    proxy.disguise("Oiltank", "Öltanks");
    try (ToolHarness tools =
        tools(ServerOptions.builder().charset(Charset.forName("windows-1252")))) {
      JsonNode read = tools.ok("ReadValue", "nodeId", id(node));
      assertThat(read.get("value").asText()).isEqualTo("Öltanks full");
      assertThat(read.has("textNotUtf8")).isFalse();
      tools.ok("WriteValue", "nodeId", id(node), "value", "Öltanks empty");
      assertThat(
              tools
                  .fails("invalid_argument", "WriteValue", "nodeId", id(node), "value", "温度")
                  .toString())
          .contains("windows-1252");
      assertThat(node.getValue().value().value()).isEqualTo("Oiltank empty");
    }
  }

  @Test
  void oneBadValueIsMarkedAndTheSessionGoesOn() {
    String matrix =
        id(
            variable(
                "Grid",
                NodeIds.Byte,
                new Matrix(new UByte[] {ubyte(65), ubyte(66)}, new int[] {1, 2})));
    String garbled = id(variable("Garbled", NodeIds.String, "odd"));
    String huge =
        id(
            variable(
                "Huge",
                NodeIds.ByteString,
                ByteString.of(new byte[Connector.MAX_MESSAGE_BYTES + 1])));
    String plain = id(variable("Plain", NodeIds.Double, 21.5));
    proxy.disguise("AB\2\0\0\0\1", "AB\2\0\0\0\5");
    proxy.disguise("\14\3\0\0\0odd", "\77\3\0\0\0odd");
    try (ToolHarness tools = tools(ServerOptions.builder())) {
      JsonNode session = tools.ok("GetConnectionStatus").at("/sessions/0/sessionId");
      assertThat(
              tools
                  .ok("ReadValues", "nodeIds", List.of(plain, matrix, garbled, huge, plain))
                  .findValuesAsText("statusCode"))
          .satisfiesExactly(
              status -> assertThat(status).isEqualTo("Good"),
              status -> assertThat(status).isEqualTo("BadDecodingError"),
              status -> assertThat(status).isEqualTo("BadDecodingError"),
              status -> assertThat(status).startsWith("Bad"),
              status -> assertThat(status).isEqualTo("Good"));
      assertThat(
              tools
                  .ok(
                      "WatchValues",
                      "nodeIds",
                      List.of(plain, matrix),
                      "maximumNotifications",
                      2,
                      "durationSeconds",
                      1)
                  .findValuesAsText("statusCode"))
          .containsExactlyInAnyOrder("Good", "BadDecodingError");
      assertThat(
              tools
                  .ok("WatchValues", "nodeIds", List.of(garbled), "durationSeconds", 1)
                  .get("droppedNotifications")
                  .asInt())
          .isOne();
      assertThat(tools.ok("GetConnectionStatus").at("/sessions/0/sessionId")).isEqualTo(session);
    }
  }

  @Test
  void theSessionAsksForTheConfiguredLanguages() {
    try (ToolHarness tools = tools(ServerOptions.builder().locale("de-de").locale("fr"))) {
      tools.ok("ReadValue", "nodeId", "i=2259");
      assertThat(plant.server().getSessionManager().getAllSessions())
          .anyMatch(session -> Arrays.equals(session.getLocaleIds(), new String[] {"de-DE", "fr"}));
    }
  }

  @Test
  void aRequestWithinItsDeadlineOutlastsSilentKeepAlives() throws Exception {
    EndpointDescription endpoint = OpcUaClient.create(plant.url()).getConfig().getEndpoint();
    OpcUaClient client =
        new OpcUaClient(
                OpcUaClientConfig.builder()
                    .setEndpoint(
                        EndpointUtil.updateUrl(
                            endpoint, "127.0.0.1", EndpointUrl.parse(proxy.url()).port()))
                    .setKeepAliveInterval(uint(400))
                    .setKeepAliveTimeout(uint(400))
                    .setKeepAliveFailuresAllowed(uint(1))
                    .build(),
                new AtMostOnceTransport(OpcTcpClientTransportConfig.newBuilder().build()))
            .connect();
    var losses = new AtomicInteger();
    client.addSessionActivityListener(
        new SessionActivityListener() {
          @Override
          public void onSessionInactive(org.eclipse.milo.opcua.sdk.client.UaSession session) {
            losses.incrementAndGet();
          }
        });
    try (ToolHarness tools =
        ToolHarness.of(
            Fixtures.core(Fixtures.settings(state)).lend(LentSession.of("slow", client)))) {
      tools.ok("ReadValue", "nodeId", "i=2259");
      proxy.stall();
      CompletableFuture.delayedExecutor(
              2500, TimeUnit.MILLISECONDS, task -> new Thread(task).start())
          .execute(proxy::heal);
      tools.ok("ReadValue", "nodeId", "i=2259");
      assertThat(losses).hasValue(0);
      // With no request to explain it, the same silence does end the session.
      proxy.stall();
      Eventually.holds(() -> assertThat(losses).hasValue(1));
    } finally {
      var unused = client.disconnectAsync();
    }
  }
}
