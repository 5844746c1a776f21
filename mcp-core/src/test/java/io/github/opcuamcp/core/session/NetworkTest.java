package io.github.opcuamcp.core.session;

import static io.github.opcuamcp.demo.plant.DemoPlant.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.audit.AuditRecord;
import io.github.opcuamcp.core.audit.AuditSink;
import io.github.opcuamcp.core.settings.EndpointUrl;
import io.github.opcuamcp.core.settings.Rule;
import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.settings.ValueLimits;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.TcpProxy;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.sdk.client.DiscoveryClient;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.sdk.client.OpcUaClientConfig;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.enumerated.TimestampsToReturn;
import org.eclipse.milo.opcua.stack.core.types.structured.EndpointDescription;
import org.eclipse.milo.opcua.stack.core.util.EndpointUtil;
import org.eclipse.milo.opcua.stack.transport.client.tcp.OpcTcpClientTransport;
import org.eclipse.milo.opcua.stack.transport.client.tcp.OpcTcpClientTransportConfig;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real server behind a network that fails. */
class NetworkTest {
  static final String TARGET = node("Bench.Int32");
  static DemoPlant plant;
  static final List<Object> written = new CopyOnWriteArrayList<>();
  @TempDir Path state;
  TcpProxy proxy;

  @BeforeAll
  static void start() {
    plant = DemoPlant.start();
    plant
        .namespace()
        .variableAt("Bench.Int32")
        .addAttributeObserver(
            (node, attribute, value) -> written.add(((DataValue) value).value().value()));
  }

  @AfterAll
  static void stop() {
    plant.close();
  }

  @BeforeEach
  void open() throws IOException {
    proxy = new TcpProxy(plant.port());
    written.clear();
  }

  @AfterEach
  void close() throws IOException {
    proxy.close();
  }

  private OpcUaClient client(Function<OpcTcpClientTransportConfig, OpcTcpClientTransport> transport)
      throws Exception {
    EndpointDescription endpoint =
        EndpointUtil.updateUrl(
            DiscoveryClient.getEndpoints(plant.url()).get().get(0),
            "127.0.0.1",
            EndpointUrl.parse(proxy.url()).port());
    return new OpcUaClient(
            OpcUaClientConfig.builder().setEndpoint(endpoint).build(),
            transport.apply(OpcTcpClientTransportConfig.newBuilder().build()))
        .connect();
  }

  @Test
  void aWriteWhoseReplyIsLostIsUnknownAndSentOnce() throws IOException {
    try (var tools =
        ToolHarness.of(Fixtures.core(Fixtures.writing(state).server("plant", proxy.url())))) {
      proxy.loseReplyToNextWrite();
      tools.fails("outcome_unknown", "WriteValue", "nodeId", TARGET, "value", "1");
      assertThat(tools.ok("ReadValue", "nodeId", TARGET).get("value").asInt()).isOne();
      Eventually.holds(
          () ->
              assertThat(plant.sessionCount())
                  .as("the broken connection's session is closed too")
                  .isOne());
    }
    assertThat(written).containsExactly(1);
    assertThat(Fixtures.audit(state).get(1).get("outcome").asText()).isEqualTo("unknown");
  }

  @Test
  void aChangeIsNeverQueuedForALaterConnection() throws Exception {
    OpcUaClient client = client(AtMostOnceTransport::new);
    // The network fails after the change was described and approved, and just before it is sent.
    AuditSink cuts =
        record -> {
          if (record.stage() == AuditRecord.Stage.INTENT
              && record.access().arguments().get("value").asText().equals("2")) {
            proxy.refuse();
            Eventually.holds(() -> assertThat(client.getSessionAsync()).isNotDone());
          }
        };
    try (var tools =
        ToolHarness.of(
            Fixtures.core(Fixtures.writing(state))
                .auditSink(cuts)
                .lend(LentSession.of("host", client)))) {
      assertThat(
              tools
                  .fails("endpoint_offline", "WriteValue", "nodeId", TARGET, "value", "2")
                  .get("message")
                  .asText())
          .contains("Nothing was changed");
      proxy.heal();
      client.getSession();
      tools.ok("WriteValue", "nodeId", TARGET, "value", "3");
    }
    assertThat(written).containsExactly(3);
    assertThat(
            client
                .readValue(0, TimestampsToReturn.Neither, NodeIds.Server_ServerStatus_State)
                .statusCode()
                .isGood())
        .as("the lent client is still open")
        .isTrue();
    client.disconnect();
  }

  @Test
  void aLentClientOnMilosOwnTransportOnlyReadsAndOnlyForItsCallers() throws Exception {
    OpcUaClient client = client(OpcTcpClientTransport::new);
    try (var tools =
        ToolHarness.of(
            Fixtures.core(Fixtures.writing(state)).lend(LentSession.of("host", client)))) {
      tools.ok("ReadValue", "nodeId", TARGET);
      assertThat(
              tools
                  .fails("denied", "WriteValue", "nodeId", TARGET, "value", "4")
                  .get("hint")
                  .asText())
          .contains("AtMostOnceTransport");
      tools.fails("denied", "Disconnect");
      tools
          .as("bob")
          .fails("invalid_argument", "ReadValue", "nodeId", TARGET, "sessionName", "host");
    }
    assertThat(written).isEmpty();
    client.disconnect();
  }

  @Test
  void aServerThatIsOffGivesItsReasonAndWorksOnceItIsOn() {
    proxy.refuse();
    try (var tools =
        ToolHarness.of(Fixtures.core(Fixtures.settings(state).server("plant", proxy.url())))) {
      assertThat(tools.ok("GetConnectionStatus").at("/sessions/0/reason").asText())
          .contains("cannot be reached");
      tools.fails("endpoint_offline", "ReadValue", "nodeId", TARGET);
      proxy.heal();
      tools.ok("ReadValue", "nodeId", TARGET);
    }
  }

  @Test
  void rulesFollowTheServerUnderAnotherNameAndAnotherAddress() {
    ServerSettings ruled =
        ServerSettings.of("plant", plant.url())
            .withSecurityMode(SecurityMode.NONE)
            .withRules(List.of(Rule.of(TARGET, ValueLimits.between(0, 9))), List.of());
    try (var tools =
        ToolHarness.of(
            Fixtures.core(Fixtures.writing(state).server(ruled).allowEndpoint(proxy.url())))) {
      for (String url : List.of(plant.url(), proxy.url())) {
        tools.ok("Connect", "endpointUrl", url, "name", "alias");
        tools.fails(
            "denied", "WriteValue", "nodeId", TARGET, "value", "10", "sessionName", "alias");
        tools.fails(
            "denied",
            "WriteValue",
            "nodeId",
            node("Bench.Int16"),
            "value",
            "1",
            "sessionName",
            "alias");
      }
    }
    assertThat(written).isEmpty();
  }

  @Test
  void closingLeavesNoThreadAndDoesNotDisturbAnotherToolSet() {
    Supplier<List<String>> ours =
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith("opcua-mcp"))
                .toList();
    try (var other =
        ToolHarness.of(Fixtures.core(Fixtures.settings(state).server("plant", plant.url())))) {
      try (var tools =
          ToolHarness.of(Fixtures.core(Fixtures.settings(state).server("plant", plant.url())))) {
        Stream.of(tools, other).forEach(each -> each.ok("ReadValue", "nodeId", TARGET));
      }
      other.ok("ReadValue", "nodeId", TARGET);
      assertThat(ours.get()).isNotEmpty();
    }
    Eventually.holds(() -> assertThat(ours.get()).isEmpty());
  }
}
