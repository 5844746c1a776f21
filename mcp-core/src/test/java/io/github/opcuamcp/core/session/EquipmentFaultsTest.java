package io.github.opcuamcp.core.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.audit.AuditVerification;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.FakeSubscriptions;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UByte;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UShort;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.eclipse.milo.opcua.stack.core.types.enumerated.TimestampsToReturn;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Equipment that changes, refuses or stands by under a living session. */
class EquipmentFaultsTest {
  @TempDir Path state;

  final FakeServer server = new FakeServer();
  final FakeAddressSpace nodes = server.nodes();
  final NodeId level = nodes.variable(NodeIds.ObjectsFolder, "Level", NodeIds.Int32, 1);
  final List<String> questions = new ArrayList<>();
  ToolHarness tools;

  @BeforeEach
  void start() {
    tools =
        ToolHarness.of(
            Fixtures.core(Fixtures.settings(state).allow(Permission.PLANT))
                .approver(request -> questions.add(request.question()))
                .lend(server.lend("plc")));
  }

  @AfterEach
  void stop() {
    tools.close();
  }

  @Test
  void aStructureIsReadAndWrittenByItsPresentDefinition() {
    NodeId type = nodes.structure("Limits", "Low", NodeIds.Int16, "High", NodeIds.Int16);
    NodeId limits =
        nodes.variable(
            NodeIds.ObjectsFolder, "Range", type, FakeAddressSpace.body(type, "0a00 5a00"));
    assertThat(tools.ok("ReadValue", "nodeId", "Range").get("value").toString())
        .isEqualTo("{\"Low\":10,\"High\":90}");
    nodes.structure("Limits", "High", NodeIds.Int16, "Low", NodeIds.Int16);
    nodes.set(limits, AttributeId.Value, FakeAddressSpace.body(type, "5a00 0a00"));
    assertThat(tools.ok("ReadValue", "nodeId", "Range").get("value").toString())
        .isEqualTo("{\"High\":90,\"Low\":10}");
    nodes.structure("Limits", "Low", NodeIds.Int16, "High", NodeIds.Int16);
    tools.ok("WriteValue", "nodeId", "Range", "value", Map.of("Low", 10, "High", 95));
    assertThat(nodes.get(limits, AttributeId.Value).value().value())
        .isEqualTo(FakeAddressSpace.body(type, "0a00 5f00"));
  }

  @Test
  void aStandbyIsShownInTheStatusTheQuestionAndTheReply() {
    nodes.set(NodeIds.Server_ServiceLevel, AttributeId.Value, UByte.valueOf(200));
    assertThat(tools.ok("GetConnectionStatus").toString()).doesNotContain("erviceLevel");
    nodes.set(NodeIds.Server_ServiceLevel, AttributeId.Value, UByte.valueOf(100));
    assertThat(tools.ok("GetConnectionStatus").at("/sessions/0/serviceLevel").asInt())
        .isEqualTo(100);
    assertThat(tools.ok("WriteValue", "nodeId", "Level", "value", 2).get("note").asText())
        .contains("ServiceLevel is 100");
    assertThat(questions)
        .singleElement()
        .asString()
        .contains("Warning: The server's ServiceLevel is 100");
  }

  @Test
  void aServerThatRefusesBothTimestampsIsAskedForOne() {
    server.on(
        ReadRequest.class,
        request -> {
          if (request.getTimestampsToReturn() != TimestampsToReturn.Server) {
            throw FakeServer.fault(StatusCodes.Bad_TimestampsToReturnInvalid);
          }
          return nodes.read(request);
        });
    assertThat(tools.ok("ReadValue", "nodeId", "Level").get("value").asInt()).isOne();
  }

  @Test
  void aCallByPathIsAnsweredWithTheNodeId() {
    for (String tool : List.of("ReadValue", "ReadNode")) {
      assertThat(tools.ok(tool, "nodeId", "Level").get("nodeId").asText())
          .isEqualTo("ns=1;s=Level");
    }
    assertThat(
            tools
                .ok("ReadValues", "nodeIds", List.of("Level", "Nothing"))
                .get("results")
                .findValuesAsText("nodeId"))
        .containsExactly("ns=1;s=Level", "/Nothing");
  }

  @Test
  void theHintForAnOpenTypeNamesTheTypeThatIsHeld() {
    nodes.variable(NodeIds.ObjectsFolder, "Any", NodeIds.BaseDataType, UShort.valueOf(3));
    assertThat(
            tools
                .fails("invalid_argument", "WriteValue", "nodeId", "Any", "value", 4)
                .get("hint")
                .asText())
        .contains("dataType UInt16", "{\"UaType\":5,\"Value\":4}");
  }

  @Test
  void thePlantsNodesRankBeforeTheStandardOnes() {
    nodes.reference(
        NodeIds.ObjectsFolder,
        NodeIds.Organizes,
        nodes.node(new NodeId(0, 16301), NodeClass.Variable, new QualifiedName(0, "Fault")));
    nodes.variable(
        nodes.object(nodes.object(NodeIds.ObjectsFolder, "Line"), "Drive"),
        "LastFaultcode",
        NodeIds.Int32,
        0);
    assertThat(
            tools.ok("FindNodes", "query", "fault").get("matches").findValuesAsText("browsePath"))
        .containsExactly("Line/Drive/LastFaultcode", "Fault");
  }

  @Test
  void aQueueThatIsShorterThanTheAlarmsGivesAPartialList() {
    FakeSubscriptions subscriptions = server.subscriptions().revise(0, 20);
    IntStream.range(0, 50)
        .forEach(
            number ->
                subscriptions.retain(
                    NodeIds.Server, Map.of("", new NodeId(1, number), "Retain", true)));
    JsonNode reply = tools.call("ListAlarms", ToolHarness.arguments("durationSeconds", 60)).json();
    assertThat(reply.get("alarms")).hasSize(19);
    assertThat(reply.get("refreshCompleted").asBoolean()).isFalse();
    assertThat(reply.get("warnings").toString()).contains("queue is shorter");
  }

  @Test
  void aWatchDoesNotTakeASilentItemForAQuietOne() {
    FakeSubscriptions subscriptions = server.subscriptions();
    var watch =
        CompletableFuture.supplyAsync(
            () -> tools.ok("WatchValues", "nodeIds", List.of("Level"), "durationSeconds", 3),
            task -> new Thread(task).start());
    Eventually.holds(() -> assertThat(subscriptions.monitors(level)).isTrue());
    subscriptions.silenceItems();
    nodes.set(level, AttributeId.Value, 777);
    assertThat(watch.join().findValues("value")).contains(Json.of(777));
  }

  @Test
  void machinesAreDescribedOnEveryServer() {
    try (ToolHarness both =
        ToolHarness.of(
            Fixtures.core(Fixtures.settings(state))
                .lend(server.lend("one"))
                .lend(new FakeServer().lend("two")))) {
      assertThat(both.ok("DescribeMachines").get("machines").findValuesAsText("sessionName"))
          .containsExactlyInAnyOrder("one", "two");
    }
  }

  @Test
  void aNewAuditFileNamesTheLastHashOfTheOld() throws IOException {
    Path log = state.resolve("audit.jsonl");
    tools.ok("WriteValue", "nodeId", "Level", "value", 2);
    AuditVerification old = AuditVerification.of(Files.move(log, state.resolve("audit.1")));
    assertThat(old.follows()).isEmpty();
    tools.ok("WriteValue", "nodeId", "Level", "value", 3);
    AuditVerification rotated = AuditVerification.of(log);
    assertThat(rotated.fault()).isEmpty();
    assertThat(rotated.follows()).contains(old.lastHash());
  }
}
