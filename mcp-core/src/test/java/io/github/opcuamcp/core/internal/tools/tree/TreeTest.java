package io.github.opcuamcp.core.internal.tools.tree;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TreeTest {
  @TempDir Path state;
  final FakeServer server = new FakeServer();
  final FakeAddressSpace nodes = server.nodes();
  final NodeId one = nodes.object(NodeIds.ObjectsFolder, "One");
  final NodeId two = nodes.object(NodeIds.ObjectsFolder, "Two");
  ToolHarness tools;

  @BeforeEach
  void start() throws IOException {
    tools =
        Fixtures.on(
            server, Fixtures.settings(state).transferRoot(state.toRealPath()).maxReplyBytes(3000));
  }

  @AfterEach
  void stop() {
    tools.close();
  }

  private void tag(NodeId parent, String name, long status) {
    nodes.set(
        nodes.variable(parent, name, NodeIds.Double, 1.0),
        AttributeId.Value,
        new DataValue(new Variant(1.0), new StatusCode(status)));
  }

  @Test
  void propertiesAndAlarmsAreFoldedAndACycleEnds() {
    NodeId oven = nodes.object(one, "Oven");
    nodes.property(nodes.variable(oven, "Heat", NodeIds.Double, 2.5), "EngineeringUnits", "K");
    NodeId alarm = nodes.object(oven, "TooHot");
    nodes.property(alarm, "Retain", true);
    nodes.variable(alarm, "ActiveState", NodeIds.Boolean, true);
    nodes.reference(oven, NodeIds.Organizes, one);
    assertThat(tools.ok("ReadTree", "nodeId", "One").get("rows"))
        .isEqualTo(
            ToolHarness.json(
                "[{'path':'Oven/Heat','nodeId':'ns=1;s=One.Oven.Heat','value':2.5,'unit':'K'}]"));
  }

  @Test
  void aDeadSubtreeIsOneRowInAReplyAndNeverInAFile() throws IOException {
    NodeId device = nodes.object(one, "Device");
    tag(device, "A", StatusCodes.Bad_NotConnected);
    tag(nodes.object(device, "Inner"), "B", StatusCodes.Bad_NotConnected);
    tag(one, "Stale", StatusCodes.Uncertain_LastUsableValue);
    tag(one, "Fine", 0);
    assertThat(tools.ok("ReadTree", "nodeId", "One", "onlyBad", true).get("rows"))
        .map(row -> row.get("path").asText() + " " + row.get("variables"))
        .containsExactly("Device 2", "Stale null");
    tools.ok("ReadTree", "nodeId", "One", "outputPath", "all.csv");
    assertThat(Files.readAllLines(state.resolve("all.csv")))
        .hasSize(5)
        .contains(
            "Device/Inner/B,\"ns=1;s=One.Device.Inner.B\",,,,BadNotConnected,Double,,read/write");
  }

  @Test
  void pagesHoldEveryVariableOnce() {
    List<String> names = IntStream.range(0, 100).mapToObj(i -> "Tag" + i).toList();
    names.forEach(name -> tag(one, name, 0));
    List<String> seen = new ArrayList<>();
    JsonNode page = null;
    do {
      page =
          tools.ok("ReadTree", "nodeId", "One", "cursor", page == null ? null : page.get("cursor"));
      seen.addAll(page.findValuesAsText("path"));
    } while (!page.get("complete").asBoolean());
    assertThat(seen).isEqualTo(names);
    tools.fails(
        "invalid_argument",
        "ReadTree",
        "nodeId",
        "One",
        "match",
        "Tag1",
        "cursor",
        tools.ok("ReadTree", "nodeId", "One").get("cursor"));
    assertThat(tools.ok("ReadTree", "nodeId", "One", "match", "tag9?").get("count").asInt())
        .isEqualTo(10);
  }

  @Test
  void aDeviceThatGoesOffBetweenPagesIsNotDropped() {
    NodeId device = nodes.object(one, "Device");
    List<NodeId> tags =
        IntStream.range(0, 100)
            .mapToObj(i -> nodes.variable(device, "Tag" + i, NodeIds.Int32, i))
            .toList();
    JsonNode cursor = tools.ok("ReadTree", "nodeId", "One").get("cursor");
    tags.forEach(
        tag -> nodes.set(tag, AttributeId.Value, new DataValue(StatusCodes.Bad_NotConnected)));
    assertThat(tools.ok("ReadTree", "nodeId", "One", "cursor", cursor).findValuesAsText("status"))
        .containsExactly("BadNotConnected");
  }

  @Test
  void aSnapshotWithTwoVariablesOfOnePathComparesTheRest() {
    tag(nodes.object(one, "In"), "Out", 0);
    tag(one, "In/Out", 0);
    tag(one, "Fine", 0);
    tools.ok("ReadTree", "nodeId", "One", "outputPath", "s.json");
    JsonNode reply =
        tools.ok("CompareValues", "a", Map.of("snapshot", "s.json"), "b", Map.of("nodeId", "One"));
    assertThat(reply.get("same").asInt()).isEqualTo(1);
    assertThat(reply.get("unreadable").findValuesAsText("path")).containsExactly("In/Out");
  }

  @Test
  void valuesAreComparedByMemberAndOnlyWhenGood() {
    NodeId type = nodes.structure("Pair", "X", NodeIds.Byte, "Y", NodeIds.Byte);
    nodes.variable(one, "Pair", type, FakeAddressSpace.body(type, "01 02"));
    nodes.variable(two, "Pair", type, FakeAddressSpace.body(type, "01 05"));
    nodes.variable(one, "Zones", NodeIds.Float, new Float[] {1.1f, 2f});
    nodes.variable(two, "Zones", NodeIds.Float, new Float[] {1.2f, 3f});
    for (NodeId side : List.of(one, two)) {
      tag(side, "Stale", StatusCodes.Uncertain_LastUsableValue);
      tag(side, "Fine", 0);
      nodes.variable(side, "Garbled", type, FakeAddressSpace.body(type, "01"));
    }
    tag(two, "Extra", 0);
    JsonNode reply =
        tools.ok(
            "CompareValues",
            "a",
            Map.of("nodeId", "One"),
            "b",
            Map.of("nodeId", "Two"),
            "tolerance",
            0.1);
    assertThat(reply.get("different"))
        .isEqualTo(
            ToolHarness.json(
                "[{'path':'Pair.Y','a':2,'b':5},{'path':'Zones[1]','a':2.0,'b':3.0}]"));
    assertThat(reply.get("unreadable").findValuesAsText("path"))
        .containsExactly("Stale", "Garbled");
    assertThat(reply.get("onlyInB")).isEqualTo(ToolHarness.json("['Extra']"));
    assertThat(reply.get("same").asInt()).isEqualTo(1);
  }

  @Test
  void aSnapshotEqualsItsSourceAndADamagedOneIsRefused() throws IOException {
    nodes.variable(one, "Odd", NodeIds.Float, new Float[] {0.1f, Float.NaN, 2e-3f, -0f});
    nodes.variable(one, "Long", NodeIds.Int64, Long.MIN_VALUE);
    tools.ok("ReadTree", "nodeId", "One", "outputPath", "s.json");
    Object[] compare = {"a", Map.of("snapshot", "s.json"), "b", Map.of("nodeId", "One")};
    assertThat(tools.ok("CompareValues", compare).get("same").asInt()).isEqualTo(2);
    String whole = Files.readString(state.resolve("s.json"));
    Files.writeString(state.resolve("s.json"), "\uFEFF" + whole.replace("\n", "\r\n"));
    assertThat(tools.ok("CompareValues", compare).get("same").asInt()).isEqualTo(2);
    for (String text :
        List.of(
            "",
            "[]",
            whole.substring(0, whole.length() / 2),
            whole.replaceFirst("\n.*", ""),
            whole.replace("\"version\":1", "\"version\":2"))) {
      Files.writeString(state.resolve("s.json"), text);
      JsonNode error = tools.fails("invalid_argument", "CompareValues", compare);
      assertThat(error.get("message").asText())
          .contains(text.contains("\"version\":2") ? "version 2" : "damaged");
      assertThat(error.get("hint").asText()).contains("ReadTree");
    }
  }

  /** The sample is as ReadTree wrote it, and is never written again. */
  @Test
  void aSnapshotOfVersion1IsRead() throws IOException {
    Files.write(
        state.resolve("old.json"),
        Resources.toByteArray(Resources.getResource(TreeTest.class, "version-1.json")));
    nodes.property(
        nodes.variable(nodes.object(one, "Öfen"), "Heat", NodeIds.Float, 185f),
        "EngineeringUnits",
        "K");
    nodes.variable(one, "Mode", NodeIds.Int32, 0);
    NodeId type = nodes.structure("Pair", "X", NodeIds.Byte, "Y", NodeIds.Byte);
    nodes.variable(one, "Pair", type, FakeAddressSpace.body(type, "01 05"));
    nodes.variable(one, "Zones", NodeIds.Double, new Double[] {20.0, Double.NaN});
    nodes.variable(one, "Long", NodeIds.Int64, Long.MIN_VALUE);
    tag(one, "Stale", 0);

    JsonNode reply =
        tools.ok(
            "CompareValues", "a", Map.of("snapshot", "old.json"), "b", Map.of("nodeId", "One"));

    assertThat(reply.get("different"))
        .isEqualTo(
            ToolHarness.json(
                "[{'path':'Öfen/Heat','a':182.1,'b':185.0,'unit':'°C','unitB':'K'},{'path':'Mode','a':1,'b':0,'labelA':'Auto'},{'path':'Pair.Y','a':2,'b':5}]"));
    assertThat(reply.get("same").asInt()).isEqualTo(2);
    assertThat(reply.at("/onlyInA/0").asText()).isEqualTo("On");
    assertThat(reply.at("/unreadable/0/a").asText()).isEqualTo("UncertainLastUsableValue");
  }

  @Test
  void aFailedReadLeavesNoFile() {
    tag(one, "Fine", 0);
    server.on(
        ReadRequest.class,
        request -> {
          if (Stream.of(request.getNodesToRead())
              .anyMatch(item -> item.getNodeId().getIdentifier().equals("One.Fine"))) {
            throw FakeServer.fault(StatusCodes.Bad_InternalError);
          }
          return nodes.read(request);
        });
    tools.fails("service", "ReadTree", "nodeId", "One", "outputPath", "tags.csv");
    assertThat(state).isDirectoryNotContaining("regex:.*(csv|part)");
  }
}
