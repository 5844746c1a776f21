package io.github.opcuamcp.core.internal.tools.change;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.demo.plant.PlantNamespace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.eclipse.milo.opcua.stack.core.types.structured.Argument;
import org.eclipse.milo.opcua.stack.core.types.structured.KeyValuePair;
import org.eclipse.milo.opcua.stack.core.types.structured.Range;
import org.eclipse.milo.opcua.stack.core.types.structured.WriteRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is checked before a change is put before the policy. */
class WriteChecksTest {
  static final DateTime NOON = new DateTime(Instant.parse("2026-01-01T12:00:00Z"));
  static final String NOON_TEXT = "\"2026-01-01T12:00:00Z\"";

  @TempDir Path state;
  final FakeServer server = new FakeServer();

  private ToolHarness tools() {
    return Fixtures.on(server, Fixtures.writing(state));
  }

  private NodeId variable(NodeId type, Object value) {
    return server.nodes().variable(NodeIds.ObjectsFolder, "V", type, value);
  }

  private static Object[] writing(String value) {
    return new Object[] {"nodeId", "ns=1;s=V", "value", value};
  }

  private List<Variant> sent() {
    return server.requests(WriteRequest.class).stream()
        .map(request -> request.getNodesToWrite()[0].getValue().value())
        .toList();
  }

  @Test
  void textReadFromAnOpenTypeDoesNotGoBackAsAString() {
    variable(NodeIds.BaseDataType, NOON);
    try (ToolHarness tools = tools()) {
      assertThat(
              tools
                  .fails("invalid_argument", "WriteValue", writing(NOON_TEXT))
                  .get("hint")
                  .asText())
          .contains("\"UaType\":13");
      tools.ok("WriteValue", writing("{\"UaType\":13,\"Value\":" + NOON_TEXT + "}"));
      tools.ok("WriteValue", "nodeId", "ns=1;s=V", "value", "\"a\"", "dataType", "String");
      tools.ok("WriteValue", writing("\"b\""));
    }
    assertThat(sent()).containsExactly(new Variant(NOON), new Variant("a"), new Variant("b"));
  }

  @Test
  void anExpectedValueThatCannotBeReadStopsTheWrite() {
    server
        .nodes()
        .set(
            variable(NodeIds.Double, 1.0),
            AttributeId.Value,
            new DataValue(new StatusCode(StatusCodes.Bad_NotReadable)));
    try (ToolHarness tools = tools()) {
      assertThat(
              tools
                  .fails(
                      "denied", "WriteValue", "nodeId", "ns=1;s=V", "value", 2, "expectedValue", 1)
                  .get("message")
                  .asText())
          .contains("BadNotReadable");
    }
    assertThat(sent()).isEmpty();
  }

  @Test
  void norDoesTextReadFromAnOpenField() {
    NodeId node =
        variable(
            NodeIds.KeyValuePair,
            new KeyValuePair(new QualifiedName(0, "k"), new Variant(1L << 60)));
    Variant held = server.nodes().get(node, AttributeId.Value).value();
    try (ToolHarness tools = tools()) {
      String text = tools.ok("ReadValue", "nodeId", "ns=1;s=V").get("value").toString();
      assertThat(
              tools.fails("invalid_argument", "WriteValue", writing(text)).get("message").asText())
          .startsWith("value.Value must name its type");
      tools.ok(
          "WriteValue",
          writing("{\"Key\":\"k\",\"Value\":{\"UaType\":8,\"Value\":\"1152921504606846976\"}}"));
    }
    assertThat(sent()).containsExactly(held);
  }

  @Test
  void whatIsLeftOutOfATypedValueIsNotWrittenAsZero() {
    variable(NodeId.NULL_VALUE, 3);
    try (ToolHarness tools = tools()) {
      for (String value :
          List.of(
              "{}",
              "{\"UaType\":6}",
              "{\"UaType\":22,\"Value\":{\"UaTypeId\":\"i=884\",\"Low\":1}}")) {
        tools.fails("invalid_argument", "WriteValue", writing(value));
      }
      tools.ok("WriteValue", writing("{\"UaType\":8,\"Value\":5}"));
    }
    assertThat(sent()).containsExactly(new Variant(5L));
  }

  @Test
  void aFloatReachesItsRangesEndAndARangeThatMakesNoSenseStopsTheWrite() {
    NodeId range =
        server
            .nodes()
            .property(variable(NodeIds.Float, 0f), "EURange", new Range(0.0, (double) 0.7f));
    try (ToolHarness tools = tools()) {
      tools.ok("WriteValue", writing("0.7"));
      tools.fails("invalid_argument", "WriteValue", writing("0.70000005"));
      server.nodes().set(range, AttributeId.Value, new Double[] {0.0, 1.0});
      tools.fails("service", "WriteValue", writing("500"));
    }
    assertThat(sent()).containsExactly(new Variant(0.7f));
  }

  @Test
  void theRecordOfARefusedValueSaysWhatWasAttempted() throws IOException {
    server.nodes().property(variable(NodeIds.Double, 20.0), "EURange", new Range(0.0, 100.0));
    try (ToolHarness tools = tools()) {
      tools.fails("invalid_argument", "WriteValue", writing("101"));
      tools.fails(
          "invalid_argument",
          "CallMethod",
          "objectId",
          "i=85",
          "methodId",
          "ns=1;s=V",
          "inputArguments",
          List.of("hunter2"));
    }
    assertThat(Fixtures.audit(state))
        .extracting(
            record ->
                Stream.of("stage", "server", "target", "oldValue", "newValue")
                    .map(key -> record.path(key).asText())
                    .toList())
        .containsExactly(
            List.of("refusal", "fake", "nsu=urn:fake;s=V", "20.0", "101.0"),
            List.of("refusal", "fake", "nsu=urn:fake;s=V", "", ""));
    assertThat(Fixtures.audit(state).toString()).doesNotContain("hunter2");
  }

  @Test
  void thePersonSeesTheNameOfAnEnumeratedInput() {
    NodeId method =
        server.nodes().child(NodeIds.ObjectsFolder, NodeIds.HasComponent, NodeClass.Method, "Go");
    server
        .nodes()
        .property(
            method,
            "InputArguments",
            new Argument[] {PlantNamespace.argument("State", NodeIds.ServerState, -1)});
    try (ToolHarness tools =
        Fixtures.on(server, Fixtures.settings(state).allow(Permission.PLANT))) {
      assertThat(
              tools
                  .fails(
                      "approval_required",
                      "CallMethod",
                      "objectId",
                      "i=85",
                      "methodId",
                      "ns=1;s=Go",
                      "inputArguments",
                      List.of("4"))
                  .at("/details/question")
                  .asText())
          .contains("Label of State: Shutdown");
    }
  }

  @Test
  void aLongArrayThatWasWrittenIsNoError() {
    variable(NodeIds.Double, new Double[] {0.0});
    try (ToolHarness tools = Fixtures.on(server, Fixtures.writing(state).maxReplyBytes(1024))) {
      JsonNode reply = tools.ok("WriteValue", writing(Collections.nCopies(200, 1.5).toString()));
      assertThat(reply.get("statusCode").asText()).isEqualTo("Good");
      assertThat(reply.get("note").asText()).startsWith("The values are left out");
    }
    assertThat(sent()).hasSize(1);
  }
}
