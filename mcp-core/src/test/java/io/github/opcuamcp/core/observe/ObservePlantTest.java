package io.github.opcuamcp.core.observe;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.CallContext;
import io.github.opcuamcp.core.session.LentSession;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.sdk.client.subscriptions.OpcUaMonitoredItem;
import org.eclipse.milo.opcua.sdk.client.subscriptions.OpcUaSubscription;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.UaException;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.UaResponseMessageType;
import org.eclipse.milo.opcua.stack.transport.client.tcp.OpcTcpClientTransport;
import org.eclipse.milo.opcua.stack.transport.client.tcp.OpcTcpClientTransportConfig;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObservePlantTest {
  private static final String MOVING =
      DemoPlant.node("MeasuringCell.Equipment.AdditionalSensor.Ambient");
  private static final String STILL = DemoPlant.node("MeasuringCell.Identification.SerialNumber");

  @TempDir static Path state;
  private static DemoPlant plant;
  private static ToolHarness tools;

  @BeforeAll
  static void start() {
    plant = DemoPlant.start();
    tools = ToolHarness.of(builder(plant));
    tools.ok("ListAlarms");
  }

  private static ToolSet.Builder builder(DemoPlant target) {
    return ToolSet.builder()
        .add(new CorePack())
        .settings(
            CoreSettings.builder()
                .stateDir(state)
                .server(
                    ServerSettings.of("plant", target.url()).withSecurityMode(SecurityMode.NONE))
                .build());
  }

  @AfterAll
  static void stop() {
    tools.close();
    plant.close();
  }

  @AfterEach
  void noSubscriptionIsLeft() {
    assertThat(plant.server().getSubscriptions()).isEmpty();
  }

  @Test
  void theLimitEndsTheWindow() {
    JsonNode reply =
        tools.ok(
            "WatchValues",
            "nodeIds",
            List.of(MOVING, MOVING),
            "durationSeconds",
            60,
            "maximumNotifications",
            2);
    assertThat(reply.get("changes").findValuesAsText("initial")).containsExactly("true", "false");
    assertThat(reply.get("changes").findValuesAsText("nodeId")).containsOnly(MOVING);
    assertThat(reply.get("completionReason").asText()).isEqualTo("LimitReached");
  }

  @Test
  void initialValuesCannotUseUpTheLimit() {
    JsonNode reply =
        tools.ok(
            "WatchValues",
            "nodeIds",
            List.of(MOVING, STILL),
            "durationSeconds",
            60,
            "maximumNotifications",
            1);
    assertThat(reply.get("initialValues").findValuesAsText("nodeId"))
        .containsExactlyInAnyOrder(MOVING, STILL);
    assertThat(reply.get("changes").findValuesAsText("nodeId")).containsExactly(MOVING);
  }

  @Test
  void theHostsClockEndsAQuietWindow() {
    var heard = new AtomicBoolean();
    Clock clock =
        ((InstantSource) () -> Instant.EPOCH.plusSeconds(heard.get() ? 3600 : 0))
            .withZone(ZoneOffset.UTC);
    try (var timed = ToolHarness.of(builder(plant).replace(Clock.class, clock))) {
      JsonNode reply =
          timed
              .with(timed.context().withProgress((done, total, text) -> heard.set(true)))
              .ok("WatchValues", "nodeIds", List.of(STILL), "durationSeconds", 60);
      assertThat(reply.get("completionReason").asText()).isEqualTo("WindowElapsed");
      assertThat(reply.get("droppedNotifications").asInt()).isZero();
    }
  }

  @Test
  void aWindowWithNothingToWatchFails() {
    assertThat(
            tools
                .fails("service", "WatchValues", "nodeIds", List.of(DemoPlant.node("Nothing")))
                .get("statusCode")
                .asText())
        .isEqualTo("BadNodeIdUnknown");
    tools.fails("invalid_argument", "WatchValues", "nodeIds", List.of("nsu=urn:nowhere;i=1"));
    tools.fails("service", "ListAlarms", "nodeId", DemoPlant.node("Nothing"));
  }

  @Test
  void theRetainedAlarmIsListed() {
    JsonNode reply = tools.ok("ListAlarms");
    assertThat(reply.get("refreshCompleted").asBoolean()).isTrue();
    assertThat(reply.get("alarms").findValuesAsText("conditionName"))
        .containsExactly("ProbeExpired", "CapsEmpty");
    assertThat(reply.at("/alarms/0/active")).isEqualTo(BooleanNode.TRUE);
    assertThat(reply.at("/alarms/0/acknowledged")).isEqualTo(BooleanNode.FALSE);
    assertThat(reply.at("/alarms/0/confirmed").isNull()).isTrue();
  }

  @Test
  void anInterruptAtAnyStepLeavesNoSubscription() {
    for (int step = 1; step <= 12; step++) {
      var left = new AtomicInteger(step);
      BooleanSupplier interrupting =
          () -> {
            if (left.decrementAndGet() == 0) {
              Thread.currentThread().interrupt();
            }
            return false;
          };
      tools
          .with(tools.context().withCancellation(interrupting))
          .fails("cancelled", "WatchValues", "nodeIds", List.of(STILL), "durationSeconds", 60);
      assertThat(Thread.interrupted()).isTrue();
      assertThat(plant.server().getSubscriptions()).as("after step %d", step).isEmpty();
    }
  }

  @Test
  void aHostsOwnSubscriptionGoesOn() throws Exception {
    OpcUaClient client = OpcUaClient.create(plant.url()).connect();
    try (var lent = lending(client)) {
      var own = new OpcUaSubscription(client, 100.0);
      var received = new AtomicInteger();
      OpcUaMonitoredItem item =
          OpcUaMonitoredItem.newDataItem(NodeIds.Server_ServerStatus_CurrentTime);
      item.setSamplingInterval(100);
      item.setDataValueListener((source, value) -> received.incrementAndGet());
      own.create();
      own.addMonitoredItem(item);
      own.synchronizeMonitoredItems();

      assertThat(lent.ok("ListAlarms").get("alarms")).hasSize(2);
      int before = received.get();
      Eventually.holds(() -> assertThat(received.get()).isGreaterThan(before));
      assertThat(plant.server().getSubscriptions())
          .containsOnlyKeys(own.getSubscriptionId().orElseThrow());
      own.delete();
    } finally {
      client.disconnect();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "CreateSubscriptionRequest, BadConnectionClosed, endpoint_offline",
    "CreateMonitoredItemsRequest, BadConnectionClosed, endpoint_offline",
    "CreateSubscriptionRequest, BadTimeout, timeout",
    "CreateSubscriptionRequest, BadInternalError, service"
  })
  void aFailureToSubscribeTellsTheNetworkFromTheServer(String failing, String status, String kind)
      throws Exception {
    var transport =
        new OpcTcpClientTransport(OpcTcpClientTransportConfig.newBuilder().build()) {
          @Override
          public CompletableFuture<UaResponseMessageType> sendRequestMessage(
              UaRequestMessageType request) {
            return request.getClass().getSimpleName().equals(failing)
                ? CompletableFuture.failedFuture(
                    new UaException(Statuses.parse(status).orElseThrow()))
                : super.sendRequestMessage(request);
          }
        };
    OpcUaClient client =
        new OpcUaClient(OpcUaClient.create(plant.url()).getConfig(), transport).connect();
    try (var lent = lending(client)) {
      assertThat(
              lent.fails(kind, "WatchValues", "nodeIds", List.of(STILL)).get("statusCode").asText())
          .isEqualTo(status);
    } finally {
      client.disconnect();
    }
  }

  private static ToolHarness lending(OpcUaClient client) {
    return ToolHarness.of(
        ToolSet.builder()
            .add(new CorePack())
            .settings(CoreSettings.builder().stateDir(state).build())
            .lend(LentSession.of("host", client).grantedTo(caller -> true)));
  }

  @Test
  void aLostConnectionIsNoQuietWindow() {
    DemoPlant doomed = DemoPlant.start();
    var running = new AtomicBoolean(true);
    try (var own = ToolHarness.of(builder(doomed))) {
      CallContext pullingThePlug =
          own.context()
              .withProgress(
                  (done, total, text) -> {
                    if (running.getAndSet(false)) {
                      doomed.close();
                    }
                  });
      assertThat(
              own.with(pullingThePlug)
                  .fails(
                      "endpoint_offline",
                      "WatchValues",
                      "nodeIds",
                      List.of(STILL),
                      "durationSeconds",
                      60)
                  .get("statusCode")
                  .asText())
          .isEqualTo("BadNoCommunication");
    }
  }
}
