package io.github.opcuamcp.core.internal.tools.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ushort;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.demo.plant.PlantNamespace;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.encoding.DefaultEncodingContext;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.DiagnosticInfo;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.Matrix;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.eclipse.milo.opcua.stack.core.types.structured.Argument;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodResult;
import org.eclipse.milo.opcua.stack.core.types.structured.CallRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CallResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.Range;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.ResponseHeader;
import org.eclipse.milo.opcua.stack.core.types.structured.WriteRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.WriteResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes of part of a value, the forms in which a value is given, and what a method answers. */
class PartsAndFormsTest {
  @TempDir Path state;
  final FakeServer server = new FakeServer();
  final FakeAddressSpace nodes = server.nodes();
  final List<String> questions = new ArrayList<>();
  ToolHarness tools;

  @BeforeEach
  void start() {
    ToolHarness plain =
        Fixtures.on(server, Fixtures.settings(state).allow(Permission.PLANT).maxReplyBytes(4000));
    tools = plain.with(plain.context().withAsker(request -> questions.add(request.question())));
  }

  @AfterEach
  void stop() {
    tools.close();
  }

  private NodeId variable(NodeId type, Object value) {
    return nodes.variable(NodeIds.ObjectsFolder, "V", type, value);
  }

  private Object held() {
    return nodes.get(new NodeId(1, "V"), AttributeId.Value).value().value();
  }

  private Object write(Object value, Object... more) {
    tools.ok(
        "WriteValue",
        Stream.concat(Stream.of("nodeId", "ns=1;s=V", "value", value), Stream.of(more)).toArray());
    return held();
  }

  private String refused(String kind, Object value, Object... more) {
    server.forgetRequests();
    JsonNode error =
        tools.fails(
            kind,
            "WriteValue",
            Stream.concat(Stream.of("nodeId", "ns=1;s=V", "value", value), Stream.of(more))
                .toArray());
    assertThat(server.requests(WriteRequest.class)).isEmpty();
    return error.toString();
  }

  private void method(CallMethodResult answer, Argument... inputs) {
    NodeId method = nodes.child(NodeIds.ObjectsFolder, NodeIds.HasComponent, NodeClass.Method, "M");
    nodes.property(
        method,
        "InputArguments",
        ExtensionObject.encodeArray(DefaultEncodingContext.INSTANCE, inputs));
    server.on(
        CallRequest.class,
        request ->
            new CallResponse(
                new ResponseHeader(
                    DateTime.now(),
                    uint(0),
                    StatusCode.GOOD,
                    null,
                    new String[] {"Guard open"},
                    null),
                new CallMethodResult[] {answer},
                request.getRequestHeader().getReturnDiagnostics().intValue() == 0
                    ? null
                    : new DiagnosticInfo[] {new DiagnosticInfo(-1, -1, -1, 0, null, null, null)}));
  }

  private Reply call(Object... inputs) {
    return tools.call(
        "CallMethod",
        ToolHarness.arguments(
            "objectId", "i=85", "methodId", "ns=1;s=M", "inputArguments", List.of(inputs)));
  }

  private static CallMethodResult answer(StatusCode status, Object... outputs) {
    return new CallMethodResult(
        status, null, null, Stream.of(outputs).map(Variant::new).toArray(Variant[]::new));
  }

  @Test
  void changingOneMemberKeepsTheOthersBytes() {
    NodeId type =
        nodes.structure(
            "Recipe",
            "Name",
            NodeIds.String,
            "Note",
            NodeIds.LocalizedText,
            "State",
            NodeIds.StatusCode,
            "Gain",
            NodeIds.Float,
            "Speed",
            NodeIds.Int16);
    String others = "07000000 d66c203830b043  03 02000000 6465 01000000 41  00060000  3412c07f";
    variable(type, FakeAddressSpace.body(type, others + "0a00"));
    var recipe = (ObjectNode) tools.ok("ReadValue", "nodeId", "ns=1;s=V").get("value");
    assertThat(recipe.get("Name").asText()).isEqualTo("⟦D6⟧l 80⟦B0⟧C");
    assertThat(write(recipe.put("Speed", 11)))
        .isEqualTo(FakeAddressSpace.body(type, others + "0b00"));
  }

  @Test
  void anyJsonIsTakenAndSoIsWhatAReplyGave() {
    variable(NodeIds.Double, 0.0);
    assertThat(write(1.5, "expectedValue", 0)).isEqualTo(1.5);
    assertThat(write("2.5")).isEqualTo(2.5);
    assertThat(write("NaN")).isEqualTo(Double.NaN);
    refused("invalid_argument", "1,5");
    variable(NodeIds.NodeId, NodeId.NULL_VALUE);
    assertThat(write("ns=1;s=\"DB\".\"Tag\"")).isEqualTo(new NodeId(1, "\"DB\".\"Tag\""));
    variable(NodeIds.String, "");
    assertThat(Stream.of("Lot 7", "\"quoted\"", "4711", "[A] jam", "true"))
        .map(text -> write(text))
        .containsExactly("Lot 7", "quoted", "4711", "[A] jam", "true");
    refused("invalid_argument", 4711);
    nodes.property(
        variable(NodeIds.UInt16, ushort(0)),
        "EnumStrings",
        new LocalizedText[] {LocalizedText.english("Off"), LocalizedText.english("Auto")});
    assertThat(write("Auto")).isEqualTo(ushort(1));
    assertThat(Iterables.getLast(questions)).contains("Old label: Off", "New label: Auto");
  }

  @Test
  void aServerThatIgnoresRangesGetsTheWholeArrayWithTheOneItemChanged() {
    variable(NodeIds.Int32, new Integer[] {0, 10, 20, 30});
    assertThat(write(99, "indexRange", "2", "expectedValue", 20))
        .isEqualTo(new Integer[] {0, 10, 99, 30});
    assertThat(questions.get(0))
        .contains("Old value: [20]", "New value: [99]", "Index range: 2", "written back");
    assertThat(refused("invalid_argument", 1, "indexRange", "4")).contains("0:3");
    refused("invalid_argument", List.of(1, 2, 3), "indexRange", "0:1");
    variable(NodeIds.Int32, new Matrix(new Integer[] {1, 2, 3, 4, 5, 6}, new int[] {2, 3}));
    assertThat(
            ((Matrix) write(List.of(List.of(8), List.of(9)), "indexRange", "0:1,1")).getElements())
        .isEqualTo(new Integer[] {1, 8, 3, 4, 9, 6});
  }

  @Test
  void aServerThatKnowsRangesGetsOnlyThePart() {
    variable(NodeIds.Int32, new Integer[] {0, 10, 20, 30});
    server.on(
        ReadRequest.class,
        request -> {
          ReadResponse response = nodes.read(request);
          Arrays.setAll(
              response.getResults(),
              i ->
                  request.getNodesToRead()[i].getIndexRange() == null
                      ? response.getResults()[i]
                      : new DataValue(StatusCodes.Bad_IndexRangeNoData));
          return response;
        });
    server.on(
        WriteRequest.class,
        request -> new WriteResponse(FakeServer.good(), new StatusCode[] {StatusCode.GOOD}, null));
    write(List.of(7, 8), "indexRange", "1:2");
    var sent = server.requests(WriteRequest.class).get(0).getNodesToWrite()[0];
    assertThat(sent.getIndexRange()).isEqualTo("1:2");
    assertThat(sent.getValue().value().value()).isEqualTo(new Integer[] {7, 8});
  }

  @Test
  void anOptionSetThatHoldsAnIntegerTakesOne() {
    variable(nodes.subtype(NodeIds.OptionSet, "Flags"), uint(1));
    assertThat(write(5)).isEqualTo(uint(5));
    refused("invalid_argument", -1);
  }

  @Test
  void aChangedMemberKeepsToItsOwnRange() {
    NodeId type = nodes.structure("Drive", "Speed", NodeIds.Int16, "Torque", NodeIds.Int16);
    NodeId drive = variable(type, FakeAddressSpace.body(type, "0a00 6300"));
    nodes.property(
        nodes.variable(drive, "Speed", NodeIds.Int16, (short) 10), "EURange", new Range(0.0, 50.0));
    nodes.property(
        nodes.variable(drive, "Torque", NodeIds.Int16, (short) 99),
        "EURange",
        new Range(0.0, 50.0));
    assertThat(refused("invalid_argument", Map.of("Speed", 51, "Torque", 99)))
        .contains("value.Speed", "BadOutOfRange");
    assertThat(write(Map.of("Speed", 50, "Torque", 99)))
        .isEqualTo(FakeAddressSpace.body(type, "3200 6300"));
  }

  @Test
  void anOldValueThatIsNotGoodFailsTheGuardAndIsMarkedInTheQuestion() {
    variable(
        NodeIds.Double,
        new DataValue(new Variant(20.0), new StatusCode(StatusCodes.Uncertain_LastUsableValue)));
    assertThat(refused("denied", 21, "expectedValue", 20)).contains("UncertainLastUsableValue");
    write(21);
    assertThat(questions)
        .singleElement()
        .asString()
        .contains("Old status: UncertainLastUsableValue");
  }

  @Test
  void onlyGoodIsASuccessAndTheOutputsAreKept() throws IOException {
    method(answer(StatusCode.UNCERTAIN, -7));
    Reply reply = call();
    assertThat(reply.error()).isTrue();
    assertThat(reply.text()).contains("\"outputArguments\":[-7]", "\"diagnostics\":\"Guard open\"");
    variable(NodeIds.Double, 0.0);
    server.on(
        WriteRequest.class,
        request ->
            new WriteResponse(FakeServer.good(), new StatusCode[] {StatusCode.UNCERTAIN}, null));
    assertThat(
            tools
                .call("WriteValue", ToolHarness.arguments("nodeId", "ns=1;s=V", "value", 1))
                .error())
        .isTrue();
    assertThat(Fixtures.audit(state))
        .filteredOn(record -> record.has("outcome"))
        .map(record -> record.get("outcome").asText() + record.at("/error/statusCode"))
        .containsExactly("failed\"Uncertain\"", "failed\"Uncertain\"");
  }

  @Test
  void aResultTooLargeForTheReplyIsNotLost() throws IOException {
    method(answer(StatusCode.GOOD, 42, "x".repeat(9000)));
    JsonNode reply = call().json();
    assertThat(reply.at("/outputArguments/0").asInt()).isEqualTo(42);
    try (Stream<Path> files = Files.list(state.resolve("outputs"))) {
      Path file = files.findFirst().orElseThrow();
      assertThat(reply.get("note").asText()).contains(file.toString());
      assertThat(Json.parse(Files.readString(file)).get("#1").asText()).hasSize(9000);
    }
  }

  @Test
  void optionalInputsMayBeLeftOut() {
    method(
        answer(StatusCode.GOOD),
        PlantNamespace.argument("Part", NodeIds.NodeId, -1),
        PlantNamespace.argument("Speed", NodeIds.Double, -1));
    assertThat(call("ns=1;s=V").text()).contains("must have 2 items");
    nodes.child(
        new NodeId(1, "M"),
        NodeIds.HasOptionalInputArgumentDescription,
        NodeClass.Variable,
        "Speed");
    assertThat(call().text()).contains("must have 1 to 2 items");
    assertThat(List.of(call("ns=1;s=V"), call("ns=1;s=V", 2.5))).noneMatch(Reply::error);
    assertThat(server.requests(CallRequest.class))
        .map(request -> request.getMethodsToCall()[0].getInputArguments().length)
        .containsExactly(1, 2);
  }

  @Test
  void aLongValueIsShownByItsDifferencesOrNotAtAll() throws IOException {
    Integer[] table = IntStream.range(0, 10_000).boxed().toArray(Integer[]::new);
    variable(NodeIds.Int32, table.clone());
    table[4711] = -1;
    write(List.of(table));
    assertThat(questions.get(0))
        .hasSizeLessThan(400)
        .contains("Differences: 1;", "[4711]: 4711 -> -1");
    JsonNode recorded = Fixtures.audit(state).get(0).get("newValue");
    assertThat(recorded.get("sha256").asText())
        .isEqualTo(Hashing.sha256().hashBytes(Json.utf8(Json.of(List.of(table)))).toString());
    assertThat(recorded.at("/differences/0").asText()).isEqualTo("[4711]: 4711 -> -1");
    assertThat(refused("limit_exceeded", Collections.nCopies(10_000, 0))).contains("indexRange");
    assertThat(questions).hasSize(1);
    assertThat(Files.size(state.resolve("audit.jsonl"))).isLessThan(10_000);
  }

  @Test
  void aYesToSomeDifferencesCoversNoOthers() {
    Integer[] table = IntStream.range(0, 500).boxed().toArray(Integer[]::new);
    NodeId node = variable(NodeIds.Int32, table.clone());
    Integer[] moved = table.clone();
    moved[9] = 77;
    table[1] = -1;
    tools =
        tools.with(
            tools
                .context()
                .withAsker(request -> nodes.set(node, AttributeId.Value, moved).isNotNull()));
    assertThat(refused("denied", List.of(table))).contains("no longer the one");
  }
}
