package io.github.opcuamcp.recorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ulong;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ushort;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.junit.jupiter.api.Test;

/** How a recording is named, listed and read back. */
class RecordedNamesTest extends RecorderRig {
  final NodeId line = nodes.object(NodeIds.ObjectsFolder, "Line");
  final NodeId cell = nodes.object(line, "Cell");
  final NodeId flow = nodes.variable(line, "Flow", NodeIds.Int32, 8);
  final NodeId mode = nodes.variable(cell, "Mode", NodeIds.Int32, 1);

  /** A time at which the values are being recorded. */
  String since = "-20ms";

  @Override
  RecorderSettings.Builder store() {
    return RecorderSettings.inFolder(folder.resolve("store"));
  }

  @Override
  Connection connect() {
    throw new UnsupportedOperationException("These tests ask only the tools");
  }

  private Object[] ranged(Object... arguments) {
    return Stream.concat(Stream.of(arguments), Stream.of("source", "recorder", "start_time", since))
        .toArray();
  }

  private int examined(ToolHarness host, Object below) {
    return host.ok("find_changes", ranged("below", below.toString())).get("examined").asInt();
  }

  @Test
  void whatLiesBelowANodeIsFoundInEverySpellingWithOrWithoutTheServer() {
    try (ToolHarness host =
        recording(
            level()
                .below("plc", NodeAddress.of(line), "*", FAST, 0)
                .events("plc", NodeAddress.standard(2253)))) {
      await(host, "Line/Flow", "8");
      await(host, "Line/Cell/Mode", "1");
      since = clock.instant().toString();
      nodes.set(level, AttributeId.Value, 2);
      await(host, LEVEL, "1", "2");
      assertThat(
              Stream.of(
                      "Line",
                      NodeAddress.of(line),
                      "Line/Cell",
                      NodeAddress.of(cell),
                      NodeAddress.of(flow))
                  .map(below -> examined(host, below)))
          .containsExactly(2, 2, 1, 1, 1);
      nodes.object(NodeIds.ObjectsFolder, "Yard");
      for (String empty : List.of("Yard", "Nowhere", "ns=1;s=Yard")) {
        assertThat(host.call("find_changes", ToolHarness.arguments(ranged("below", empty))).error())
            .as(empty)
            .isTrue();
      }
    }
    ToolHarness off = offline();
    assertThat(
            Stream.of("Line", NodeAddress.of(line), "Line/Cell").map(below -> examined(off, below)))
        .containsExactly(2, 2, 1);
    assertThat(
            off.ok("find_changes", ranged("signals", List.of(Map.of("node_id", "Line/Flow"))))
                .get("examined")
                .asInt())
        .isOne();
  }

  @Test
  void aToolRecordsBelowANodeAndItsListComesInPages() {
    IntStream.range(0, 30).forEach(i -> nodes.variable(cell, "Tag" + i, NodeIds.Int32, i));
    ToolHarness host = recording(store());
    host.fails("invalid_argument", "start_recording", "duration_seconds", 60);
    host.fails(
        "invalid_argument",
        "start_recording",
        "below",
        NodeAddress.of(nodes.object(NodeIds.ObjectsFolder, "Yard")).toString(),
        "duration_seconds",
        60);
    assertThat(
            host.ok("start_recording", "below", "Line/Cell", "duration_seconds", 600)
                .get("recording")
                .asBoolean())
        .isTrue();
    await(host, "Line/Cell/Tag29", "29");
    assertThat(examined(host, NodeAddress.of(cell))).isEqualTo(31);
    try (ToolHarness small =
        ToolHarness.of(
            ToolSet.builder()
                .add(new RecorderPack(store().build()))
                .settings(
                    CoreSettings.builder()
                        .stateDir(folder.resolve("state"))
                        .maxReplyBytes(4000)
                        .build())
                .lend(new FakeServer().lend("plc")))) {
      List<String> paths = new ArrayList<>();
      int pages = 0;
      for (int offset = 0; offset >= 0; pages++) {
        JsonNode page = small.ok("list_recordings", "session_name", "plc", "offset", offset);
        paths.addAll(page.get("nodes").findValuesAsText("path"));
        offset = page.path("next_offset").asInt(-1);
      }
      assertThat(pages).isGreaterThan(1);
      assertThat(paths).hasSize(31).doesNotHaveDuplicates().contains("Line/Cell/" + "Mode");
      small.fails("invalid_argument", "list_recordings", "session_name", "other");
    }
  }

  @Test
  void everyKindOfNumberComesBackAsItWas() {
    Map<NodeId, Object> values =
        Map.of(
            NodeIds.Boolean,
            true,
            NodeIds.SByte,
            (byte) -3,
            NodeIds.Byte,
            ubyte(200),
            NodeIds.Int16,
            (short) -300,
            NodeIds.UInt16,
            ushort(60_000),
            NodeIds.UInt32,
            uint(4_000_000_000L),
            NodeIds.Int64,
            -5L,
            NodeIds.UInt64,
            ulong(7),
            NodeIds.Float,
            0.1f);
    values.forEach((type, value) -> nodes.variable(cell, "T" + type.getIdentifier(), type, value));
    NodeId flag = nodes.variable(cell, "Off", NodeIds.Boolean, false);
    nodes.variable(cell, "None", NodeIds.Int32, new Integer[0]);
    ToolHarness host = recording(store().below("plc", NodeAddress.of(cell), "*", FAST, 0));
    values.forEach(
        (type, value) ->
            Eventually.holds(
                () ->
                    assertThat(
                            history(host, "Line/Cell/T" + type.getIdentifier())
                                .at("/result/0/value")
                                .asText())
                        .isEqualTo(value.toString())));
    await(host, NodeAddress.of(flag).toString(), "false");
    await(host, "Line/Cell/None", "[]");
  }

  @Test
  void aRecordingIsReadInPagesInEitherDirection() {
    for (int run = 0; run < 2; run++) {
      try (ToolHarness host = recording(store().variable("plc", NodeAddress.of(mode), FAST, 0))) {
        await(host, "Line/Cell/Mode", run == 0 ? "1" : "150");
        for (int value = 2; value <= 150; value++) {
          set(mode, value, 0, clock.instant());
          LockSupport.parkNanos(2_000_000);
        }
        await(host, "Line/Cell/Mode", "149", "150");
      }
    }
    ToolHarness off = offline();
    List<String> all = values(off, "Line/Cell/Mode");
    assertThat(all).hasSize(302);
    List<String> ends =
        List.of(begun.minusSeconds(5).toString(), clock.instant().plusSeconds(5).toString());
    for (int first = 0; first < 2; first++) {
      ObjectNode arguments =
          ToolHarness.arguments(
              "node_id",
              "Line/Cell/Mode",
              "source",
              "recorder",
              "num_values",
              7,
              "start_time",
              ends.get(first),
              "end_time",
              ends.get(1 - first));
      List<String> paged = new ArrayList<>();
      for (JsonNode next = arguments; next.isObject(); ) {
        JsonNode page = off.call("read_opcua_history", arguments.setAll((ObjectNode) next)).json();
        page.get("result")
            .forEach(
                sample ->
                    paged.add(
                        sample.get("value").isNull() ? "gap" : sample.get("value").toString()));
        next = page.at("/completeness/continuation");
      }
      assertThat(first == 0 ? paged : Lists.reverse(paged)).isEqualTo(all);
    }
  }

  @Test
  void toolsMayRunOnlySoManyRecordingsAndNameOnlySoManyMissingNodes() {
    ToolHarness host = host(store(), server.lend("plc"));
    List<String> missing = IntStream.range(0, 25).mapToObj(i -> "ns=1;s=Missing" + i).toList();
    assertThat(
            host.ok(
                    "start_recording",
                    "node_ids",
                    Stream.concat(Stream.of(LEVEL), missing.stream()).toList(),
                    "duration_seconds",
                    600)
                .get("problems")
                .size())
        .isBetween(20, 23);
    for (int running = 1; running < 10; running++) {
      host.ok("start_recording", "node_ids", List.of(LEVEL), "duration_seconds", 600);
    }
    host.fails(
        "limit_exceeded", "start_recording", "node_ids", List.of(LEVEL), "duration_seconds", 600);
    host.fails(
        "invalid_argument",
        "start_recording",
        "node_ids",
        List.of(LEVEL),
        "below",
        "Line",
        "duration_seconds",
        600);
    assertThat(host.ok("list_recordings", "session_name", " ").get("servers")).hasSize(1);
  }

  @Test
  void withTwoServersOneMustBeNamed() {
    try (ToolHarness two =
        ToolHarness.of(
            ToolSet.builder()
                .add(new RecorderPack(store().build()))
                .settings(CoreSettings.builder().stateDir(folder.resolve("state")).build())
                .lend(server.lend("plc"))
                .lend(new FakeServer().lend("lab")))) {
      assertThat(
              two.fails(
                      "invalid_argument",
                      "start_recording",
                      "node_ids",
                      List.of(LEVEL),
                      "duration_seconds",
                      600)
                  .toString())
          .contains("plc", "lab");
    }
  }
}
