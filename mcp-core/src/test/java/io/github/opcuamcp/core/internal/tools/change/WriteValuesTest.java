package io.github.opcuamcp.core.internal.tools.change;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.approval.Approver;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.core.settings.Rule;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.settings.ValueLimits;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.structured.WriteRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.WriteResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteValuesTest {
  @TempDir Path state;
  final FakeServer server = new FakeServer();
  final NodeId speed =
      server.nodes().variable(NodeIds.ObjectsFolder, "Speed", NodeIds.Double, 20.0);
  final NodeId lot = server.nodes().variable(NodeIds.ObjectsFolder, "Lot", NodeIds.String, "[7");
  final NodeId seal =
      server.nodes().variable(NodeIds.ObjectsFolder, "Seal", NodeIds.Int16, (short) 1);
  final JsonNode recipe =
      ToolHarness.json(
          "[{'nodeId':'Speed','value':21.5},{'nodeId':'ns=1;s=Lot','value':'8'},{'nodeId':'ns=1;s=Seal','value':9}]");

  private int requests() {
    return server.requests(WriteRequest.class).size();
  }

  private Object held(NodeId node) {
    return server.nodes().get(node, AttributeId.Value).value().value();
  }

  private List<String> audited(String key) throws IOException {
    return Fixtures.audit(state).stream()
        .filter(record -> record.has(key))
        .map(record -> record.get(key).asText())
        .toList();
  }

  private void answerSealWith(long status) {
    server.on(
        WriteRequest.class,
        request ->
            new WriteResponse(
                FakeServer.good(),
                Stream.of(request.getNodesToWrite())
                    .map(
                        item -> {
                          if (item.getNodeId().equals(seal)) {
                            return new StatusCode(status);
                          }
                          server.nodes().set(item.getNodeId(), AttributeId.Value, item.getValue());
                          return StatusCode.GOOD;
                        })
                    .toArray(StatusCode[]::new),
                null));
  }

  private ToolHarness asking(Approver person) {
    ToolHarness tools = Fixtures.on(server, Fixtures.settings(state).allow(Permission.PLANT));
    return tools.with(tools.context().withAsker(person));
  }

  @Test
  void oneQuestionOneRequestAndARecordForEachWrite() throws IOException {
    List<String> questions = new ArrayList<>();
    try (ToolHarness tools = asking(request -> questions.add(request.question()))) {
      assertThat(tools.ok("WriteValues", "writes", recipe).get("written").asInt()).isEqualTo(3);
    }
    assertThat(questions)
        .singleElement()
        .asString()
        .contains("1. Speed (s=Speed): 20.0 -> 21.5", "3. Seal (s=Seal): 1 -> 9");
    assertThat(requests()).isEqualTo(1);
    assertThat(audited("stage"))
        .containsExactly("intent", "intent", "intent", "outcome", "outcome", "outcome");
  }

  @Test
  void aNoSendsNothing() throws IOException {
    try (ToolHarness tools = asking(request -> false)) {
      tools.fails("denied", "WriteValues", "writes", recipe);
    }
    assertThat(requests()).isZero();
    assertThat(audited("stage")).containsExactly("refusal", "refusal", "refusal");
  }

  @Test
  void expectedValuesAreCheckedAgainAfterTheYes() {
    try (ToolHarness tools =
        asking(request -> server.nodes().set(speed, AttributeId.Value, 30.0).isNotNull())) {
      tools.fails(
          "denied",
          "WriteValues",
          "writes",
          ToolHarness.json(
              "[{'nodeId':'Seal','value':2},{'nodeId':'Speed','value':21,'expectedValue':20}]"));
    }
    assertThat(requests()).isZero();
  }

  @Test
  void oneFailedCheckSendsNothing() {
    try (ToolHarness tools = Fixtures.on(server, Fixtures.writing(state))) {
      JsonNode error =
          tools.fails(
              "invalid_argument",
              "WriteValues",
              "writes",
              ToolHarness.json(
                  "[{'nodeId':'Speed','value':'fast'},{'nodeId':'Lot','value':'a'},{'nodeId':'Seal','value':70000}]"));
      assertThat(error.at("/details/failed").findValuesAsText("index")).containsExactly("0", "2");
      assertThat(
              tools
                  .fails(
                      "invalid_argument",
                      "WriteValues",
                      "writes",
                      ToolHarness.json(
                          "[{'nodeId':'ns=1;s=Seal','value':2},{'nodeId':'nsu=urn:fake;s=Seal','value':3}]"))
                  .get("message")
                  .asText())
          .contains("writes[1]", "writes[0]");
      server
          .nodes()
          .set(
              NodeIds.Server_ServerCapabilities_OperationLimits_MaxNodesPerWrite,
              AttributeId.Value,
              UInteger.valueOf(2));
      tools.fails("limit_exceeded", "WriteValues", "writes", recipe);
    }
    assertThat(requests()).isZero();
  }

  @Test
  void oneBrokenRuleSendsNothing() {
    var rules =
        List.of(
            Rule.of("nsu=urn:fake;s=*"), Rule.of("nsu=urn:fake;s=Seal", ValueLimits.between(0, 2)));
    try (ToolHarness tools =
        Fixtures.on(
            server,
            Fixtures.writing(state)
                .server(ServerSettings.of("fake", FakeServer.URL).withRules(rules, List.of())))) {
      assertThat(
              tools
                  .ok("WriteValues", "writes", recipe, "dryRun", true)
                  .get("results")
                  .findValuesAsText("permitted"))
          .containsExactly("true", "true", "false");
      assertThat(
              tools
                  .fails("denied", "WriteValues", "writes", recipe)
                  .at("/details/refused/0/index")
                  .asInt())
          .isEqualTo(2);
    }
    assertThat(requests()).isZero();
  }

  @Test
  void aPartialFailureOffersAnUndoThatWorks() throws IOException {
    answerSealWith(StatusCodes.Bad_OutOfRange);
    try (ToolHarness tools = Fixtures.on(server, Fixtures.writing(state))) {
      Reply reply = tools.call("WriteValues", ToolHarness.arguments("writes", recipe));
      assertThat(reply.error()).isTrue();
      assertThat(audited("outcome")).containsExactly("succeeded", "succeeded", "failed");
      assertThat(held(speed)).isEqualTo(21.5);
      assertThat(tools.call("WriteValues", reply.json().get("undo")).error()).isFalse();
      assertThat(List.of(held(speed), held(lot))).containsExactly(20.0, "[7");
      assertThat(tools.call("WriteValues", reply.json().get("undo")).json().get("kind").asText())
          .isEqualTo("denied");
    }
  }

  /** The device holds the speed in steps of one, and answers for the seal with this status. */
  private void roundSpeed(long sealStatus, boolean takesSeal) {
    server.on(
        WriteRequest.class,
        request ->
            new WriteResponse(
                FakeServer.good(),
                Stream.of(request.getNodesToWrite())
                    .map(
                        item -> {
                          Object value = item.getValue().value().value();
                          boolean isSeal = item.getNodeId().equals(seal);
                          if (!isSeal || takesSeal) {
                            server
                                .nodes()
                                .set(
                                    item.getNodeId(),
                                    AttributeId.Value,
                                    value instanceof Double exact
                                        ? (Object) Math.floor(exact)
                                        : value);
                          }
                          return new StatusCode(isSeal ? sealStatus : 0);
                        })
                    .toArray(StatusCode[]::new),
                null));
  }

  @Test
  void theUndoWorksOnADeviceThatRounds() {
    roundSpeed(StatusCodes.Bad_OutOfRange, false);
    try (ToolHarness tools = Fixtures.on(server, Fixtures.writing(state))) {
      JsonNode undo =
          tools.call("WriteValues", ToolHarness.arguments("writes", recipe)).json().get("undo");
      assertThat(undo.at("/writes/0/expectedValue").asDouble()).isEqualTo(21);
      assertThat(tools.call("WriteValues", undo).error()).isFalse();
    }
    assertThat(held(speed)).isEqualTo(20.0);
  }

  @Test
  void aRefusedWriteThatTookEffectIsAnUnknownOutcome() {
    roundSpeed(StatusCodes.Bad_InternalError, true);
    try (ToolHarness tools = Fixtures.on(server, Fixtures.writing(state))) {
      JsonNode reply = tools.call("WriteValues", ToolHarness.arguments("writes", recipe)).json();
      assertThat(reply.get("kind").asText()).isEqualTo("outcome_unknown");
      assertThat(reply.has("undo")).isFalse();
      assertThat(reply.at("/results/2/note").asText()).contains("holds the new value");
    }
  }

  @Test
  void aWriteThatIsOnlyQueuedSaysSo() {
    roundSpeed(StatusCodes.Good_CompletesAsynchronously, true);
    try (ToolHarness tools = Fixtures.on(server, Fixtures.writing(state))) {
      assertThat(tools.ok("WriteValues", "writes", recipe).at("/results/2/note").asText())
          .contains("only queued");
    }
  }

  @Test
  void anArrayAndItsOwnItemAreOneTargetTwice() {
    NodeId zones =
        server
            .nodes()
            .variable(NodeIds.ObjectsFolder, "Zones", NodeIds.Double, new Double[] {1.0, 2.0});
    server.nodes().variable(zones, "First", NodeIds.Double, 1.0);
    try (ToolHarness tools = Fixtures.on(server, Fixtures.writing(state))) {
      assertThat(
              tools
                  .fails(
                      "invalid_argument",
                      "WriteValues",
                      "writes",
                      ToolHarness.json(
                          "[{'nodeId':'Zones/First','value':5},{'nodeId':'Zones','value':[3,4]}]"))
                  .get("message")
                  .asText())
          .contains("member of the variable of writes[1]");
      assertThat(requests()).isZero();
      tools.ok(
          "WriteValues",
          "writes",
          ToolHarness.json("[{'nodeId':'Speed','value':5},{'nodeId':'Zones','value':[3,4]}]"));
    }
  }

  @Test
  void anUnknownOutcomeHasNoUndoAndIsNotRepeated() throws IOException {
    try (ToolHarness tools = Fixtures.on(server, Fixtures.writing(state))) {
      answerSealWith(StatusCodes.Bad_Timeout);
      JsonNode reply = tools.call("WriteValues", ToolHarness.arguments("writes", recipe)).json();
      assertThat(reply.get("kind").asText()).isEqualTo("outcome_unknown");
      assertThat(reply.has("undo")).isFalse();
      server.on(
          WriteRequest.class,
          request -> {
            throw FakeServer.fault(StatusCodes.Bad_ConnectionClosed);
          });
      tools.fails("outcome_unknown", "WriteValues", "writes", recipe);
    }
    assertThat(requests()).isEqualTo(2);
    assertThat(audited("outcome"))
        .containsExactly("succeeded", "succeeded", "unknown", "unknown", "unknown", "unknown");
  }

  @Test
  void excludingAToolExcludesItsTwin() {
    assertThat(selected("WriteValue", "CallMethod"))
        .contains("ReadTree")
        .doesNotContain("WriteValues", "RespondToAlarm");
    assertThat(selected("WriteValues")).contains("WriteValue");
  }

  private List<String> selected(String... excluded) {
    CoreSettings.Builder settings = Fixtures.settings(state);
    Stream.of(excluded).forEach(settings::exclude);
    try (ToolSet set = Fixtures.core(settings).build()) {
      return set.tools().stream().map(tool -> tool.spec().name()).toList();
    }
  }
}
