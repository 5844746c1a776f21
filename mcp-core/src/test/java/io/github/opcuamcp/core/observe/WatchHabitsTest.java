package io.github.opcuamcp.core.observe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.FakeSubscriptions;
import io.github.opcuamcp.testkit.Together;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.eclipse.milo.opcua.stack.core.types.structured.CreateMonitoredItemsRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Watches and alarm lists on servers that give less than was asked, or give it elsewhere. */
class WatchHabitsTest {
  @TempDir Path state;
  final FakeServer server = new FakeServer();
  final FakeAddressSpace nodes = server.nodes();
  final FakeSubscriptions subscriptions = server.subscriptions();
  final NodeId pressure = nodes.variable(NodeIds.ObjectsFolder, "Pressure", NodeIds.Int32, 0);
  final NodeId fault = nodes.variable(NodeIds.ObjectsFolder, "Fault", NodeIds.Boolean, false);
  final List<String> both = List.of("ns=1;s=Pressure", "ns=1;s=Fault");

  @AfterEach
  void stop() {
    Eventually.holds(() -> assertThat(subscriptions.count()).isZero());
    server.restart();
  }

  private ToolHarness tools() {
    return Fixtures.on(server, Fixtures.settings(state));
  }

  private NodeId notifier(NodeId parent, String name) {
    return nodes.set(nodes.object(parent, name), AttributeId.EventNotifier, ubyte(1));
  }

  private void alarm(NodeId notifier, NodeId source, String message, long quality) {
    subscriptions.retain(
        notifier,
        Map.of(
            "EventType",
            NodeIds.AlarmConditionType,
            "",
            new NodeId(1, message),
            "SourceNode",
            source,
            "Retain",
            true,
            "Message",
            LocalizedText.english(message),
            "Quality",
            new StatusCode(quality)));
  }

  @Test
  void aConnectionThatBreaksWhileSubscribingIsReportedAsLost() {
    server.on(
        CreateMonitoredItemsRequest.class,
        request -> {
          server.on(
              ReadRequest.class,
              read -> {
                throw new IOException("Connection reset");
              });
          throw new IOException("Connection reset");
        });
    try (ToolHarness tools = tools()) {
      tools.fails("endpoint_offline", "WatchValues", "nodeIds", both, "durationSeconds", 1);
    }
  }

  @Test
  void theReplyGivesWhatTheServerGranted() {
    subscriptions.revise(1000, 1);
    try (ToolHarness tools = tools()) {
      JsonNode reply =
          tools.ok("WatchValues", "nodeIds", both, "maximumNotifications", 2, "durationSeconds", 1);
      assertThat(reply.get("granted"))
          .isEqualTo(
              ToolHarness.json(
                  "{'samplingIntervalMs':1000.0,'queueSize':1,'publishingIntervalMs':100.0,'polled':false}"));
      assertThat(reply.get("note").asText()).contains("less than 1000 ms may be missing");
    }
  }

  @ParameterizedTest
  @CsvSource({"20, 1000000, LimitReached", "1000, 3000, ReplyFull"})
  void aNoisyTagLeavesARareOneItsShare(int limit, int budget, String reason) {
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state).maxReplyBytes(budget))) {
      CompletableFuture<JsonNode> watch =
          Together.start(
              () ->
                  tools.ok(
                      "WatchValues",
                      "nodeIds",
                      both,
                      "maximumNotifications",
                      limit,
                      "durationSeconds",
                      2));
      Eventually.holds(() -> assertThat(subscriptions.monitors(fault)).isTrue());
      for (int i = 1; i <= 200; i++) {
        nodes.set(
            pressure,
            AttributeId.Value,
            new DataValue(
                new Variant(i), StatusCode.GOOD, new DateTime(Instant.EPOCH.plusSeconds(i))));
      }
      nodes.set(fault, AttributeId.Value, true);
      nodes.set(fault, AttributeId.Value, false);
      JsonNode reply = watch.join();
      List<String> values = reply.get("changes").findValuesAsText("value");
      assertThat(values).endsWith("true", "false");
      int listed = values.size() - 4;
      assertThat(reply.get("thinned"))
          .isEqualTo(
              Json.of(
                  List.of(
                      Map.of(
                          "nodeId",
                          both.get(0),
                          "from",
                          Instant.EPOCH.plusSeconds(listed + 1L).toString(),
                          "omitted",
                          200 - listed))));
      assertThat(reply.get("droppedNotifications").asInt()).isEqualTo(200 - listed);
      assertThat(reply.get("completionReason").asText()).isEqualTo(reason);
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 9", "9, 1"})
  void withoutASubscriptionOrAnItemAWatchPollsAndSaysSo(int mostSubscriptions, int mostItems) {
    subscriptions.limit(mostSubscriptions, mostItems);
    var reads = new AtomicInteger();
    server.on(
        ReadRequest.class,
        request -> {
          nodes.set(pressure, AttributeId.Value, reads.incrementAndGet());
          nodes.set(fault, AttributeId.Value, reads.get() % 2 == 0);
          return nodes.read(request);
        });
    try (ToolHarness tools = tools()) {
      JsonNode reply =
          tools.ok(
              "WatchValues",
              "nodeIds",
              List.of(both.get(0), both.get(1), "ns=1;s=Missing"),
              "maximumNotifications",
              6,
              "durationSeconds",
              30);
      assertThat(reply.get("changes").findValuesAsText("nodeId"))
          .containsExactlyInAnyOrderElementsOf(
              Collections.nCopies(3, both).stream().flatMap(List::stream).toList());
      assertThat(reply.at("/granted/polled").asBoolean()).isTrue();
      assertThat(reply.get("note").asText()).contains("polled");
      assertThat(reply.at("/refused/0/statusCode").asText()).isEqualTo("BadNodeIdUnknown");
    }
  }

  @Test
  void overlappingCallsShareOneSubscription() {
    subscriptions.limit(1, 9);
    alarm(NodeIds.Server, NodeIds.Server, "Jam", 0);
    try (ToolHarness tools = tools()) {
      CompletableFuture<List<Integer>> watches =
          Together.start(
              () ->
                  Together.run(
                      6,
                      () ->
                          tools
                              .ok(
                                  "WatchValues",
                                  "nodeIds",
                                  both.subList(0, 1),
                                  "maximumNotifications",
                                  1)
                              .get("changes")
                              .size()));
      assertThat(Together.run(6, () -> tools.ok("ListAlarms").get("alarms").size()))
          .containsOnly(1);
      assertThat(watches.join()).containsOnly(1);
      subscriptions.limit(0, 9);
      assertThat(tools.fails("service", "ListAlarms").get("hint").asText())
          .contains("Other clients");
    }
  }

  @Test
  void aLostMessageAndAnOverflowAreCounted() {
    try (ToolHarness tools = tools()) {
      subscriptions.loseNextMessage();
      assertThat(
              tools
                  .ok("WatchValues", "nodeIds", both, "durationSeconds", 1)
                  .get("droppedNotifications")
                  .asInt())
          .isOne();
      subscriptions.retain(
          NodeIds.Server, Map.of("EventType", NodeIds.EventQueueOverflowEventType));
      assertThat(tools.call("ListAlarms", Json.object()).json().get("refreshCompleted").asBoolean())
          .isFalse();
    }
  }

  @Test
  void notifiersThatTheServerObjectDoesNotReachAreAskedToo() {
    NodeId cnc = notifier(nodes.object(NodeIds.ObjectsFolder, "Hall"), "Cnc");
    NodeId press =
        nodes.reference(
            NodeIds.Server, NodeIds.HasNotifier, notifier(NodeIds.ObjectsFolder, "Press"));
    alarm(cnc, cnc, "Emergency stop", StatusCodes.Bad_NoCommunication);
    alarm(press, press, "Oil low", 0);
    alarm(NodeIds.Server, press, "Oil low", 0);
    try (ToolHarness tools = tools()) {
      JsonNode reply = tools.ok("ListAlarms");
      assertThat(
              reply
                  .get("alarms")
                  .valueStream()
                  .map(
                      alarm -> alarm.get("message").asText() + " " + alarm.get("quality").asText()))
          .containsExactlyInAnyOrder("Emergency stop BadNoCommunication", "Oil low Good");
      assertThat(reply.has("warnings")).isFalse();
      assertThat(tools.ok("ListAlarms", "nodeId", "ns=1;s=Hall").findValuesAsText("message"))
          .containsExactly("Emergency stop");
      subscriptions.limit(9, 1);
      assertThat(tools.ok("ListAlarms").get("warnings").toString())
          .contains("BadTooManyMonitoredItems");
    }
  }

  private NodeId conditionNode(
      NodeId parent, NodeId reference, String name, boolean retain, boolean active) {
    NodeId alarm = nodes.child(parent, reference, NodeClass.Object, name);
    nodes.property(alarm, "EventId", ByteString.of(name.getBytes(UTF_8)));
    nodes.property(alarm, "Message", LocalizedText.english(name));
    nodes.property(alarm, "Retain", retain);
    nodes.property(nodes.property(alarm, "ActiveState", ""), "Id", active);
    return alarm;
  }

  @Test
  void alarmsThatTheRefreshMissesAreReadFromTheirNodes() {
    NodeId saw = notifier(NodeIds.ObjectsFolder, "Saw");
    nodes.reference(saw, NodeIds.HasEventSource, pressure);
    conditionNode(pressure, NodeIds.HasCondition, "Not replayed", true, false);
    conditionNode(saw, NodeIds.HasComponent, "Confirmed and active", false, true);
    conditionNode(saw, NodeIds.HasComponent, "Over", false, false);
    nodes.property(
        nodes.property(
            conditionNode(saw, NodeIds.HasComponent, "Disabled", false, true), "EnabledState", ""),
        "Id",
        false);
    nodes.property(nodes.object(saw, "Memory"), "Retain", true);
    try (ToolHarness tools = tools()) {
      assertThat(tools.ok("ListAlarms").findValuesAsText("message"))
          .containsExactlyInAnyOrder("Not replayed", "Confirmed and active");
      subscriptions.limit(0, 9);
      JsonNode alone = tools.call("ListAlarms", Json.object()).json();
      assertThat(alone.get("alarms")).hasSize(2);
      assertThat(alone.get("refreshCompleted").asBoolean()).isFalse();
    }
  }

  @Test
  void aMachineHasTheServersAlarmsWhoseSourceIsOneOfItsVariables() {
    NodeId mill = nodes.object(NodeIds.ObjectsFolder, "Mill");
    NodeId axis = nodes.variable(mill, "Axis", NodeIds.Int32, 0);
    alarm(NodeIds.Server, nodes.variable(axis, "Load", NodeIds.Int32, 0), "Overload", 0);
    alarm(NodeIds.Server, pressure, "Another machine's", 0);
    alarm(NodeIds.Server, NodeIds.Server, "Anyone's", 0);
    try (ToolHarness tools = tools()) {
      JsonNode reply = tools.ok("ListAlarms", "nodeId", "ns=1;s=Mill");
      assertThat(reply.findValuesAsText("message")).containsExactly("Overload");
      assertThat(reply.get("warnings").toString()).contains("left out: 1.");
      assertThat(tools.ok("ListAlarms", "nodeId", "i=85").get("alarms")).hasSize(3);
    }
  }

  @Test
  void aRefreshWhoseEndMarkComesElsewhereGivesTheAreasAlarms() {
    subscriptions.markOnlyOnServer();
    NodeId mill = notifier(NodeIds.ObjectsFolder, "Mill");
    alarm(mill, mill, "Door open", 0);
    alarm(NodeIds.Server, nodes.object(mill, "Spindle"), "Spindle hot", 0);
    alarm(NodeIds.Server, nodes.object(NodeIds.ObjectsFolder, "Lathe"), "Another machine's", 0);
    try (ToolHarness tools = tools()) {
      assertThat(tools.ok("ListAlarms", "nodeId", "ns=1;s=Mill").findValuesAsText("message"))
          .containsExactlyInAnyOrder("Door open", "Spindle hot");
    }
  }
}
