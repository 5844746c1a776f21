package io.github.opcuamcp.core.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ushort;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Bytes;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.encoding.DefaultEncodingContext;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UByte;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.EUInformation;
import org.eclipse.milo.opcua.stack.core.types.structured.EnumValueType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Labels, units and quality beside a value. */
class MeaningTest {
  @TempDir Path state;
  final FakeServer server = new FakeServer();
  final FakeAddressSpace nodes = server.nodes();
  ToolHarness tools;

  @BeforeEach
  void start() {
    tools = Fixtures.on(server, Fixtures.settings(state));
  }

  @AfterEach
  void stop() {
    tools.close();
  }

  private NodeId variable(String name, NodeId type, Object value) {
    return nodes.variable(NodeIds.ObjectsFolder, name, type, value);
  }

  private static LocalizedText[] texts(String... texts) {
    return Stream.of(texts).map(LocalizedText::english).toArray(LocalizedText[]::new);
  }

  private static EUInformation unit(String name) {
    return new EUInformation("", 0, LocalizedText.english(name), LocalizedText.NULL_VALUE);
  }

  /** What each of the three tools says under a key, which must be the same. */
  private String all(NodeId node, String key) {
    String id = NodeAddress.of(node).toString();
    JsonNode one = tools.ok("ReadValue", "nodeId", id).path(key);
    assertThat(tools.ok("ReadValues", "nodeIds", List.of(id)).at("/results/0").path(key))
        .isEqualTo(one);
    assertThat(
            tools
                .ok("WatchValues", "nodeIds", List.of(id), "maximumNotifications", 1)
                .at("/changes/0")
                .path(key))
        .isEqualTo(one);
    return one.asText();
  }

  @Test
  void labelsComeFromWhereverTheStandardPutsThem() {
    NodeId multi = variable("Multi", NodeIds.UInt16, ushort(1));
    nodes.property(multi, "EnumStrings", texts("Off", "Auto"));
    NodeId valued = variable("Valued", NodeIds.Int16, (short) -5);
    nodes.property(
        valued,
        "EnumValues",
        ExtensionObject.encodeArray(
            DefaultEncodingContext.INSTANCE,
            new EnumValueType[] {
              new EnumValueType(-5L, LocalizedText.english("Jam"), LocalizedText.NULL_VALUE)
            }));
    NodeId door = variable("Door", NodeIds.Boolean, true);
    nodes.property(door, "TrueState", LocalizedText.english("Open"));
    nodes.property(door, "FalseState", LocalizedText.english("Closed"));
    NodeId word = variable("Word", NodeIds.UInt16, ushort(0b1101));
    nodes.property(word, "OptionSetValues", texts("Ready", "Busy", "Fault"));
    NodeId mode = nodes.subtype(NodeIds.Int16, "E_Mode");
    nodes.property(mode, "EnumStrings", texts("Manual", "Setup"));
    assertThat(
            Stream.of(
                multi,
                valued,
                door,
                word,
                variable("Mode", mode, (short) 1),
                variable("State", NodeIds.ServerState, 4)))
        .map(node -> all(node, "label"))
        .containsExactly("Auto", "Jam", "Open", "Ready, Fault, bit 3", "Setup", "Shutdown");
  }

  @Test
  void siemensTimesGetALabelUnlessTheyAreNoTime() {
    NodeId dt = nodes.subtype(NodeIds.Byte, "DT");
    Function<String, UByte[]> bcd =
        hex ->
            Bytes.asList(HexFormat.of().parseHex(hex)).stream()
                .map(each -> ubyte(each.byteValue()))
                .toArray(UByte[]::new);
    NodeId time = nodes.subtype(NodeIds.Int32, "TIME");
    NodeId dtl =
        nodes.structure(
            "DTL",
            "YEAR",
            NodeIds.UInt16,
            "MONTH",
            NodeIds.Byte,
            "DAY",
            NodeIds.Byte,
            "WEEKDAY",
            NodeIds.Byte,
            "HOUR",
            NodeIds.Byte,
            "MINUTE",
            NodeIds.Byte,
            "SECOND",
            NodeIds.Byte,
            "NANOSECOND",
            NodeIds.UInt32);
    assertThat(
            Stream.of(
                variable("A", dt, bcd.apply("2403151345301236")),
                variable("B", dt, bcd.apply("9901010000000006")),
                variable("C", dt, bcd.apply("0000000000000000")),
                variable("D", dt, bcd.apply("24031a1345301236")),
                variable("E", time, -3_601_500),
                variable("F", nodes.subtype(NodeIds.UInt16, "DATE"), ushort(12_492)),
                variable("G", nodes.subtype(NodeIds.UInt32, "TOD"), uint(49_530_123)),
                variable("H", nodes.subtype(NodeIds.UInt16, "S5TIME"), ushort(0x2127)),
                variable("I", dtl, FakeAddressSpace.body(dtl, "e807 03 0f 06 0d 2d 1e 00000000"))))
        .map(node -> all(node, "label"))
        .containsExactly(
            "2024-03-15T13:45:30.123",
            "1999-01-01T00:00:00",
            "",
            "",
            "T#-1h1s500ms",
            "2024-03-15",
            "13:45:30.123",
            "S5T#2m7s",
            "2024-03-15T13:45:30");
    NodeId job = nodes.structure("Job", "Count", NodeIds.Int32, "Dwell", time);
    variable("J", job, FakeAddressSpace.body(job, "01000000 dc050000"));
    assertThat(tools.ok("ReadValue", "nodeId", "ns=1;s=J").get("labels"))
        .isEqualTo(ToolHarness.json("{'Dwell':'T#1s500ms'}"));
  }

  @Test
  void afterTheFirstTimeAUnitCostsNoRequestAndIsStillCurrent() {
    List<String> ids = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      NodeId node = variable("P" + i, NodeIds.Double, 6.1);
      nodes.property(node, "EngineeringUnits", unit("bar"));
      ids.add(NodeAddress.of(node).toString());
    }
    assertThat(tools.ok("ReadValues", "nodeIds", ids).findValuesAsText("unit"))
        .hasSize(50)
        .containsOnly("bar");
    nodes.set(new NodeId(1, "P49.EngineeringUnits"), AttributeId.Value, unit("psi"));
    server.forgetRequests();
    assertThat(tools.ok("ReadValues", "nodeIds", ids).at("/results/49/unit").asText())
        .isEqualTo("psi");
    assertThat(tools.ok("ReadValue", "nodeId", ids.get(0)).get("unit").asText()).isEqualTo("bar");
    assertThat(server.requests(UaRequestMessageType.class)).hasSize(2);
  }

  @Test
  void aUserWhoMayNotBrowseStillReads() {
    server.on(
        BrowseRequest.class,
        request -> {
          throw FakeServer.fault(StatusCodes.Bad_UserAccessDenied);
        });
    assertThat(all(variable("V", NodeIds.Int32, 7), "value")).isEqualTo("7");
  }

  @Test
  void aValueAtItsLimitSaysSo() {
    assertThat(Stream.of(0x600, 0x500, 0x700, 0x400))
        .map(
            bits ->
                all(
                    variable(
                        "V" + bits,
                        NodeIds.Double,
                        new DataValue(new Variant(20.0), new StatusCode(bits))),
                    "limit"))
        .containsExactly("High", "Low", "Constant", "");
  }

  @Test
  void aBadReadHintsAtWatching() {
    variable("Lazy", NodeIds.Int32, new DataValue(StatusCode.BAD));
    assertThat(tools.fails("service", "ReadValue", "nodeId", "ns=1;s=Lazy").get("hint").asText())
        .contains("WatchValues");
    assertThat(tools.ok("ReadValues", "nodeIds", List.of("ns=1;s=Lazy")).get("note").asText())
        .contains("WatchValues");
  }

  @Test
  void aValueThatNoReplyHoldsIsRefusedBeforeItIsConverted() {
    // Converting one of these items would fail the call.
    Object item =
        new Object() {
          @Override
          public String toString() {
            throw new AssertionError("converted");
          }
        };
    variable("Wave", NodeIds.Double, Collections.nCopies(1_000_000, item).toArray());
    variable("Plain", NodeIds.Double, 1.5);
    assertThat(tools.fails("limit_exceeded", "ReadValue", "nodeId", "ns=1;s=Wave").toString())
        .contains("1000000 items", "indexRange");
    assertThat(
            tools
                .ok("ReadValues", "nodeIds", List.of("ns=1;s=Wave", "ns=1;s=Plain"))
                .findValuesAsText("statusCode"))
        .containsExactly("BadResponseTooLarge", "Good");
  }
}
