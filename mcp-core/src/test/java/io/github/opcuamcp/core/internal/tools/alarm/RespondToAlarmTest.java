package io.github.opcuamcp.core.internal.tools.alarm;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.core.settings.Rule;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodResult;
import org.eclipse.milo.opcua.stack.core.types.structured.CallRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CallResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RespondToAlarmTest {
  @TempDir Path state;
  final FakeServer server = new FakeServer();
  final FakeAddressSpace nodes = server.nodes();
  final NodeId alarm = nodes.object(NodeIds.ObjectsFolder, "Hot");
  final NodeId eventId = nodes.property(alarm, "EventId", ByteString.of(new byte[] {1}));
  final NodeId shelving = nodes.property(alarm, "ShelvingState", "");
  final NodeId timedShelve = nodes.property(shelving, "TimedShelve", "");

  RespondToAlarmTest() {
    nodes.property(alarm, "MaxTimeShelved", 600_000.0);
    server.on(
        CallRequest.class,
        request ->
            new CallResponse(
                FakeServer.good(),
                new CallMethodResult[] {new CallMethodResult(StatusCode.GOOD, null, null, null)},
                null));
  }

  private static Object[] response(String action, Integer seconds) {
    return new Object[] {
      "conditionId",
      "ns=1;s=Hot",
      "eventIdBase64",
      "AQ==",
      "action",
      action,
      "comment",
      "Seen",
      "seconds",
      seconds
    };
  }

  private List<CallMethodRequest> calls() {
    return server.requests(CallRequest.class).stream()
        .map(request -> request.getMethodsToCall()[0])
        .toList();
  }

  @Test
  void aRuleCanPermitAcknowledgingWithoutShelving() {
    try (ToolHarness tools =
        Fixtures.on(
            server,
            Fixtures.writing(state)
                .server(
                    ServerSettings.of("fake", FakeServer.URL)
                        .withRules(List.of(), List.of(Rule.of("i=9111")))))) {
      tools.fails("denied", "RespondToAlarm", response("shelve", 60));
      assertThat(tools.ok("RespondToAlarm", response("acknowledge", null)).get("note").asText())
          .contains("does not show it");
    }
    assertThat(calls())
        .singleElement()
        .satisfies(
            call ->
                assertThat(call.getInputArguments()[0].value())
                    .isEqualTo(ByteString.of(new byte[] {1})));
  }

  @Test
  void shelvingIsBoundedAndUsesTheAlarmsOwnMethod() {
    try (ToolHarness tools = Fixtures.on(server, Fixtures.writing(state))) {
      tools.fails("invalid_argument", "RespondToAlarm", response("shelve", null));
      tools.fails("invalid_argument", "RespondToAlarm", response("shelve", 601));
      tools.ok("RespondToAlarm", response("shelve", 600));
    }
    assertThat(calls())
        .containsExactly(
            new CallMethodRequest(shelving, timedShelve, new Variant[] {new Variant(600_000.0)}));
  }

  @Test
  void anAlarmThatFiresAgainWhileThePersonReadsIsLeftAlone() {
    try (ToolHarness tools =
        Fixtures.on(server, Fixtures.settings(state).allow(Permission.PLANT))) {
      JsonNode error =
          tools
              .with(
                  tools
                      .context()
                      .withAsker(
                          request ->
                              nodes
                                  .set(eventId, AttributeId.Value, ByteString.of(new byte[] {2}))
                                  .isNotNull()))
              .fails("invalid_argument", "RespondToAlarm", response("acknowledge", null));
      assertThat(error.at("/details/current/eventIdBase64").asText()).isEqualTo("Ag==");
    }
    assertThat(calls()).isEmpty();
  }
}
