package io.github.opcuamcp.history;

import static io.github.opcuamcp.history.MockArchive.at;
import static io.github.opcuamcp.history.MockPlant.node;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ulong;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ushort;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Counters, bits, periods, OEE, correlations and alarms, against figures worked out on paper. */
class AnswersTest {
  @TempDir Path folder;

  private static JsonNode counter(ToolHarness tools, String name, int end) {
    return tools.ok(
        "summarize_history",
        "node_id",
        node(name),
        "start_time",
        at(0),
        "end_time",
        at(end),
        "as",
        "counter",
        "every_seconds",
        50);
  }

  @Test
  void aCounterIsFollowedThroughWrapsResetsAndGaps() {
    var plant =
        new MockPlant()
            .sampled(
                "Signed", NodeIds.Int16, 101, i -> (short) (i < 80 ? 32_700 + 3 * i : 3 * (i - 79)))
            .sampled("Unsigned", NodeIds.UInt32, 101, i -> uint(4_294_967_290L + i & 0xFFFF_FFFFL))
            .sampled("Wide", NodeIds.UInt64, 101, i -> ulong(i - 50L))
            .sampled("Twice", NodeIds.Byte, 101, i -> ubyte(6 * i % 256))
            .sampled("Glitch", NodeIds.UInt16, 101, i -> ushort(1000 + i - (i >= 60 ? 5 : 0)))
            .sampled("Dropout", NodeIds.UInt32, 101, i -> uint(i >= 60 && i < 70 ? 0 : 9000 + i))
            .sampled("Gappy", NodeIds.UInt16, 101, i -> i >= 45 && i < 55 ? null : ushort(i));
    try (ToolHarness tools = plant.tools(folder)) {
      JsonNode gappy = counter(tools, "Gappy", 100);
      assertThat(
              Stream.of("/good_count", "/value_at_start/value", "/first/value", "/last/value")
                  .map(key -> gappy.at(key).asText()))
          .containsExactly("90", "0", "0", "99");
      Function<String, String> figures =
          name -> {
            JsonNode reply = counter(tools, name, 100);
            return Stream.of("increase", "wraps", "resets", "doubtful")
                    .map(key -> reply.get(key).asText())
                    .collect(joining(" "))
                + reply.get("intervals").findValuesAsText("increase");
          };

      assertThat(figures.apply("Signed")).isEqualTo("300 1 1 0[150, 150]");
      assertThat(figures.apply("Unsigned")).isEqualTo("100 1 0 0[50, 50]");
      assertThat(figures.apply("Wide")).isEqualTo("100 1 0 0[50, 50]");
      assertThat(figures.apply("Dropout")).isEqualTo("100 0 0 0[50, 50]");
      assertThat(figures.apply("Glitch")).isEqualTo("99 0 0 1[50, 49]");
      assertThat(
              tools
                  .ok(
                      "read_opcua_history",
                      "node_id",
                      node("Twice"),
                      "start_time",
                      at(0),
                      "end_time",
                      at(100),
                      "aggregate_function",
                      "Delta",
                      "compute",
                      "client")
                  .get("note")
                  .asText())
          .contains("wrap");
      assertThat(figures.apply("Gappy")).isEqualTo("100 0 0 0[44, 45]");
      assertThat(
              tools
                  .ok(
                      "read_opcua_history",
                      "node_id",
                      node("Unsigned"),
                      "start_time",
                      at(0),
                      "end_time",
                      at(100),
                      "aggregate_function",
                      "Delta",
                      "compute",
                      "client")
                  .get("note")
                  .asText())
          .contains("wrap");
    }
  }

  @Test
  void whatCannotBeAnsweredIsRefusedWithItsReason() {
    var plant =
        new MockPlant()
            .logged("Text", NodeIds.String, 0, "a")
            .logged("Word", NodeIds.Int16, 0, (short) 1)
            .sampled("Real", NodeIds.Double, 100, Math::sin);
    try (ToolHarness tools = plant.tools(folder)) {
      Map.of(
              "holds a text",
                  List.of("summarize_history", "node_id", node("Text"), "as", "counter"),
              "does not count up",
                  List.of("summarize_history", "node_id", node("Real"), "as", "counter"),
              "from 0 to 15", List.of("summarize_history", "node_id", node("Word"), "bit", 16),
              "floating-point", List.of("summarize_history", "node_id", node("Real"), "bit", 0),
              "1000 intervals",
                  List.of("summarize_history", "node_id", node("Real"), "every_seconds", 0),
              "is constant",
                  List.of(
                      "correlate_history",
                      "a",
                      Map.of("node_id", node("Real")),
                      "b",
                      Map.of("node_id", node("Word"))),
              "names",
                  List.of("compute_oee", "state_node", node("Word"), "running", List.of("Running")),
              "one test",
                  List.of("find_periods", "conditions", List.of(Map.of("node_id", node("Word")))))
          .forEach(
              (reason, call) ->
                  assertThat(
                          tools
                              .fails(
                                  "invalid_argument",
                                  (String) call.get(0),
                                  Stream.concat(
                                          call.stream().skip(1),
                                          Stream.of("start_time", at(0), "end_time", at(100)))
                                      .toArray())
                              .get("message")
                              .asText())
                      .contains(reason));
    }
  }

  @Test
  void periodsNeedAllConditionsAndEndAtAGap() {
    var plant =
        new MockPlant()
            .logged(
                "Word",
                NodeIds.Int16,
                -5,
                (short) 0,
                10,
                (short) -32768,
                40,
                null,
                50,
                (short) -1,
                90,
                (short) 1)
            .logged("Level", NodeIds.Float, -5, 0.1f, 20, 0.5f, 60, 0.1f, 70, 0.5f, 72, 0.1f);
    try (ToolHarness tools = plant.tools(folder)) {
      JsonNode reply =
          tools.ok(
              "find_periods",
              "conditions",
              List.of(
                  Map.of("node_id", node("Word"), "bit", 15),
                  Map.of("node_id", node("Level"), "above", 0.1)),
              "start_time",
              at(0),
              "end_time",
              at(100),
              "min_seconds",
              5);
      JsonNode bit =
          tools.ok(
              "summarize_history",
              "node_id",
              node("Word"),
              "bit",
              15,
              "start_time",
              at(0),
              "end_time",
              at(100),
              "every_seconds",
              50);

      assertThat(reply.get("periods").findValuesAsText("start")).containsExactly(at(20), at(50));
      assertThat(reply.get("total_seconds").asDouble()).isEqualTo(30);
      assertThat(reply.get("known_seconds").asDouble()).isEqualTo(90);
      assertThat(reply.get("gaps").findValuesAsText("start")).containsExactly(at(40));
      assertThat(bit.at("/states/0/value").booleanValue()).isTrue();
      assertThat(bit.at("/states/0/seconds").asDouble()).isEqualTo(70);
      assertThat(bit.at("/intervals/0/states/true").asDouble()).isEqualTo(30);
      assertThat(bit.at("/intervals/0/unknown_seconds").asDouble()).isEqualTo(10);
    }
  }

  @Test
  void oeeLeavesOutPlannedStopsAndTimeWithoutData() {
    var plant =
        new MockPlant()
            .logged(
                "State", NodeIds.Int16, -1, (short) 1, 360, (short) 3, 420, (short) 4, 480, null)
            .logged("Total", NodeIds.UInt32, 0, uint(100), 360, uint(748), 500, uint(800))
            .logged("Bad", NodeIds.UInt32, -9, uint(2), 200, uint(20));
    try (ToolHarness tools = plant.tools(folder)) {
      List<Object> call =
          List.of(
              "state_node",
              node("State"),
              "running",
              List.of("1"),
              "planned_stop",
              List.of("4"),
              "total_node",
              node("Total"),
              "reject_node",
              node("Bad"),
              "start_time",
              at(0),
              "end_time",
              at(600),
              "ideal_cycle_seconds",
              0.5);
      JsonNode whole = tools.ok("compute_oee", call.toArray());
      JsonNode partial = tools.ok("compute_oee", call.subList(0, 14).toArray());

      assertThat(
              Stream.of("availability", "performance", "quality", "oee")
                  .map(key -> whole.get(key).asDouble()))
          .containsExactly(360 / 420.0, 0.9, 630 / 648.0, 0.75);
      assertThat(whole.get("unknown_seconds").asDouble()).isEqualTo(120);
      assertThat(whole.get("losses").findValuesAsText("seconds")).containsExactly("60.0");
      assertThat(whole.get("note").asText()).contains("52 parts");
      assertThat(partial.get("oee").isNull()).isTrue();
      assertThat(partial.get("quality")).isEqualTo(whole.get("quality"));
    }
  }

  @Test
  void timeAfterAPolledCounterEndsIsUnknownAndNotSlowRunning() {
    var plant =
        new MockPlant()
            .logged("State", NodeIds.Int16, -1, (short) 1)
            .sampled("Total", NodeIds.UInt32, 201, i -> uint(i / 2));
    try (ToolHarness tools = plant.tools(folder)) {
      JsonNode reply =
          tools.ok(
              "compute_oee",
              "state_node",
              node("State"),
              "running",
              List.of("1"),
              "total_node",
              node("Total"),
              "ideal_cycle_seconds",
              1.5,
              "start_time",
              at(0),
              "end_time",
              at(1000));

      assertThat(reply.get("performance").asDouble()).isEqualTo(0.75);
      assertThat(reply.get("unknown_seconds").asDouble()).isEqualTo(800);
      assertThat(reply.get("gaps").findValuesAsText("cause")).containsExactly("samples_stop");
    }
  }

  @Test
  void aTripIsNamedInAFloodThatAWarningAndChatterBegan() {
    var plant = new MockPlant().event(100, "Bearing", true, null);
    IntStream.range(0, 22)
        .forEach(
            i ->
                plant
                    .event(130 + 6 * i, "Glue", true, null)
                    .event(132 + 6 * i, "Glue", false, null));
    plant.event(600, "Stray", true, null).event(640, "Drive", true, null);
    IntStream.range(0, 25).forEach(i -> plant.event(640.4 + 0.15 * i, "Station" + i, true, null));
    try (ToolHarness tools = plant.tools(folder)) {
      JsonNode whole =
          tools.ok("summarize_events", "start_time", at(0), "end_time", at(3600)).get("floods");
      JsonNode late =
          tools.ok("summarize_events", "start_time", at(500), "end_time", at(3600)).get("floods");

      assertThat(whole.findValuesAsText("source_name")).containsExactly("Bearing", "Drive");
      assertThat(whole.at("/0/count").asInt()).isEqualTo(50);
      assertThat(whole.at("/0/cascade/start").asText()).isEqualTo(at(640));
      assertThat(late.findValuesAsText("source_name")).containsExactly("Drive");
    }
  }

  @Test
  void ofTwoAlarmsWithOneCountTheEarlierInTheRangeRanksFirst() {
    var plant =
        new MockPlant()
            .event(-60, "Later", true, null)
            .event(-50, "Later", false, null)
            .event(10, "Earlier", true, null)
            .event(20, "Later", true, null);
    try (ToolHarness tools = plant.tools(folder)) {
      assertThat(
              tools
                  .ok("summarize_events", "start_time", at(0), "end_time", at(60))
                  .get("top")
                  .findValuesAsText("source_name"))
          .containsExactly("Earlier", "Later");
    }
  }

  @Test
  void activationsAreCountedAndNotEvents() throws IOException {
    var plant =
        new MockPlant()
            .event(-60, "Old", true, null)
            .event(5, "Old", true, null)
            .event(6, "Older", true, "ann")
            .event(7, "Log", null, null);
    IntStream.range(0, 3)
        .forEach(
            i ->
                plant
                    .event(10 + 10 * i, "Tank", true, null)
                    .event(11 + 10 * i, "Tank", true, "bob")
                    .event(12 + 11 * i, "Tank", false, "bob"));
    plant.event(1900, "Stray", true, null).event(1910, "Stray", false, null);
    IntStream.range(0, 12).forEach(i -> plant.event(2000 + i, "Station" + i, true, null));
    try (ToolHarness tools = plant.tools(folder)) {
      JsonNode reply = tools.ok("summarize_events", "start_time", at(0), "end_time", at(3600));
      List<JsonNode> tank =
          Replies.whole(
              tools,
              "read_event_history",
              "start_time",
              at(0),
              "end_time",
              at(3600),
              "source_name",
              "tank",
              "num_values",
              2);
      tools.ok(
          "read_event_history",
          "start_time",
          at(0),
          "end_time",
          at(3600),
          "text",
          "OLDER",
          "output_path",
          "events.csv");

      assertThat(reply.get("event_count").asInt()).isEqualTo(26);
      assertThat(reply.get("activations").asInt()).isEqualTo(16);
      assertThat(reply.at("/top/0").toString())
          .contains("\"Tank\"", "\"count\":3,\"chattering\":true,\"median_seconds\":3.0");
      assertThat(reply.get("floods").findValuesAsText("source_name")).containsExactly("Station0");
      assertThat(reply.at("/floods/0/count").asInt()).isEqualTo(12);
      assertThat(reply.get("standing").findValuesAsText("source_name")).startsWith("Older", "Old");
      assertThat(reply.at("/rates/per_hour").asDouble()).isEqualTo(16);
      assertThat(reply.at("/rates/peak_10_minutes").asInt()).isEqualTo(13);
      assertThat(tank).hasSize(9);
      assertThat(tank.get(1).get("user").asText()).isEqualTo("bob");
      assertThat(Files.readAllLines(folder.resolve("events.csv")))
          .hasSize(2)
          .last()
          .asString()
          .startsWith(at(6) + ",Older,Fault,'=Older failed,500,true,true,ann,");
    }
  }
}
