package io.github.opcuamcp.gms;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.milo.opcua.sdk.server.items.MonitoredEventItem;
import org.eclipse.milo.opcua.sdk.server.methods.MethodInvocationHandler;
import org.eclipse.milo.opcua.sdk.server.model.objects.ConditionTypeNode;
import org.eclipse.milo.opcua.sdk.server.nodes.UaMethodNode;
import org.eclipse.milo.opcua.sdk.server.nodes.UaNode;
import org.eclipse.milo.opcua.sdk.server.nodes.UaObjectNode;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.UaException;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UByte;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Windows that end in other ways than with data. The tests alter their plant. */
class ObservePlantTest {
  private static final String CELL = DemoPlant.node("MeasuringCell");
  private static final AtomicLong HOURS = new AtomicLong();

  @TempDir static Path state;
  private static DemoPlant plant;
  private static ToolHarness tools;

  @BeforeAll
  static void start() {
    plant = DemoPlant.start();
    InstantSource time = () -> Instant.EPOCH.plusSeconds(3600 * HOURS.get());
    tools =
        ToolHarness.of(
            ToolSet.builder()
                .add(new GmsPack())
                .replace(Clock.class, time.withZone(ZoneOffset.UTC))
                .settings(
                    CoreSettings.builder()
                        .stateDir(state)
                        .server(
                            ServerSettings.of("plant", plant.url())
                                .withSecurityMode(SecurityMode.NONE))
                        .build()));
  }

  @AfterEach
  void noSubscriptionIsLeft() {
    assertThat(plant.server().getSubscriptions()).isEmpty();
  }

  @AfterAll
  static void stop() {
    tools.close();
    plant.close();
  }

  private static UaNode node(NodeId id) {
    return plant.server().getAddressSpaceManager().getManagedNode(id).orElseThrow();
  }

  private static List<MonitoredEventItem> eventItems() {
    return plant.server().getSubscriptions().values().stream()
        .flatMap(subscription -> subscription.getMonitoredItems().values().stream())
        .map(MonitoredEventItem.class::cast)
        .toList();
  }

  @Test
  void theHostsClockEndsTheWindow() {
    JsonNode reply =
        tools
            .with(tools.context().withProgress((done, total, text) -> HOURS.incrementAndGet()))
            .ok(
                "gms_observe",
                "systemNodeId",
                CELL,
                "kind",
                "Events",
                "durationSeconds",
                60,
                "maximumNotifications",
                10);
    assertThat(reply.get("completionReason").asText()).isEqualTo("WindowElapsed");
  }

  @Test
  void aRefusedItemIsNoQuietWindow() {
    var management =
        (UaObjectNode)
            node(
                new NodeId(
                    plant.namespace().getNamespaceIndex(), "MeasuringCell.ResultManagement"));
    management.setEventNotifier(UByte.MIN);
    assertThat(
            tools
                .fails(
                    "service",
                    "gms_observe",
                    "systemNodeId",
                    CELL,
                    "kind",
                    "IntermediateResults",
                    "durationSeconds",
                    30)
                .get("statusCode")
                .asText())
        .isEqualTo("BadAttributeIdInvalid");
  }

  @Test
  void twoConditionsWithALimitOfOneAreAnErrorThatKeepsItsData() throws UaException {
    var second =
        (ConditionTypeNode)
            plant
                .server()
                .getEventFactory()
                .createEvent(new NodeId(1, "Second"), NodeIds.ConditionType);
    second.setEventType(NodeIds.ConditionType);
    second.setRetain(true);
    var refresh = (UaMethodNode) node(NodeIds.ConditionType_ConditionRefresh);
    MethodInvocationHandler plain = refresh.getInvocationHandler();
    refresh.setInvocationHandler(
        (context, request) -> {
          eventItems().forEach(item -> item.onEvent(second));
          return plain.invoke(context, request);
        });
    for (int limit = 1; limit <= 2; limit++) {
      Reply reply =
          tools.call(
              "gms_observe",
              ToolHarness.arguments(
                  "systemNodeId",
                  CELL,
                  "kind",
                  "Conditions",
                  "durationSeconds",
                  30,
                  "maximumNotifications",
                  limit));
      assertThat(reply.json().get("events")).hasSize(limit);
      assertThat(reply.error()).isEqualTo(limit == 1);
      assertThat(reply.json().get("refreshCompleted").asBoolean()).isEqualTo(limit == 2);
    }
  }
}
