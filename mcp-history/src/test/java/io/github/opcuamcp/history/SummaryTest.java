package io.github.opcuamcp.history;

import static io.github.opcuamcp.history.MockArchive.NODE;
import static io.github.opcuamcp.history.MockArchive.at;
import static io.github.opcuamcp.testkit.ToolHarness.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ushort;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SummaryTest {
  @TempDir Path folder;

  private JsonNode summary(MockArchive archive, int start, int end, Object... more) {
    try (var tools = archive.tools(folder, 50_000)) {
      return tools.ok(
          "summarize_history",
          Stream.concat(
                  Stream.of("node_id", NODE, "start_time", at(start), "end_time", at(end)),
                  Stream.of(more))
              .toArray());
    }
  }

  private static List<String> brief(JsonNode list, String... keys) {
    return list.valueStream()
        .map(
            item ->
                Stream.of(keys)
                    .map(key -> item.get(key).asText().replace("2025-03-01T00:", ""))
                    .collect(joining(" ")))
        .toList();
  }

  @Test
  void statisticsUseGoodSamplesAndWeighThemByTime() {
    JsonNode reply =
        summary(
            new MockArchive()
                .add(0, 10.0)
                .add(10, 40.0)
                .add(15, null)
                .add(17, null)
                .add(20, Double.NaN)
                .add(30, 4.0),
            0,
            35);
    assertThat(brief(Json.array().add(reply), "count", "good_count", "mean", "time_weighted_mean"))
        .containsExactly("6 3 18.0 16.0");
    assertThat(reply.get("standard_deviation").asDouble()).isCloseTo(Math.sqrt(372), within(1e-9));
    assertThat(reply.get("maximum"))
        .isEqualTo(json("{'value':40.0,'timestamp':'2025-03-01T00:00:10Z'}"));
    assertThat(brief(reply.get("gaps"), "start", "end", "status"))
        .containsExactly("00:15Z 00:30Z BadSensorFailure");
  }

  @Test
  void excursionsBeginBeforeTheRangeChangeSideAndLastToItsEnd() {
    JsonNode reply =
        summary(
            new MockArchive()
                .add(0, 240.0)
                .add(20, 250.0)
                .add(25, 230.0)
                .add(30, 231.0)
                .add(31, 100.0)
                .add(32, null)
                .add(40, 235.0),
            10,
            50,
            "low",
            200,
            "high",
            230);
    assertThat(brief(reply.get("excursions"), "start", "end", "peak", "side", "ongoing"))
        .containsExactly(
            "00:10Z 00:25Z 250.0 high false",
            "00:30Z 00:31Z 231.0 high false",
            "00:31Z 00:32Z 100.0 low false",
            "00:40Z 00:50Z 235.0 high true");
    assertThat(reply.get("count").asInt()).isEqualTo(6);
  }

  @Test
  void aFloatOnItsLimitIsWithinIt() {
    assertThat(
            summary(new MockArchive(NodeIds.Float, 0f).add(0, 0.1f), 0, 5, "high", 0.1)
                .get("excursions"))
        .isEmpty();
  }

  @Test
  void theLastValueOfARecordingThatEndedDoesNotOutweighTheRest() {
    JsonNode reply = summary(new MockArchive().counting(101, 1), 0, 1_000_000);
    assertThat(reply.get("time_weighted_mean").asDouble()).isEqualTo(49.5);
    assertThat(reply.get("note").asText()).contains(at(100));
  }

  @Test
  void longListsAreCappedAndCounted() {
    var archive = new MockArchive();
    IntStream.rangeClosed(0, 600).forEach(i -> archive.add(i, i % 2 * 10.0));
    JsonNode reply = summary(archive, 0, 600, "high", 5);
    assertThat(reply.get("excursions")).hasSize(100);
    assertThat(reply.get("excursion_count").asInt()).isEqualTo(300);
    assertThat(reply.get("excursion_seconds").asInt()).isEqualTo(300);
    assertThat(reply.get("note").asText()).contains("first 100 of 300 excursions");
  }

  @Test
  void aStateHasItsStartValueItsChangesAndItsTimes() {
    JsonNode reply =
        summary(
            new MockArchive(NodeIds.Boolean, true)
                .add(0, true)
                .add(20, true)
                .add(30, false)
                .add(40, null)
                .add(45, false)
                .add(50, true),
            10,
            60);
    assertThat(reply.get("value_at_start"))
        .isEqualTo(json("{'value':true,'timestamp':'2025-03-01T00:00:00Z'}"));
    assertThat(brief(reply.get("changes"), "timestamp", "value"))
        .containsExactly("00:30Z false", "00:50Z true");
    assertThat(brief(reply.get("states"), "value", "seconds", "occurrences"))
        .containsExactly("true 30.0 2", "false 15.0 1");
    assertThat(reply.at("/states/0/percent").asDouble())
        .as("of the known time")
        .isCloseTo(200 / 3.0, within(1e-9));
    assertThat(reply.get("unknown_seconds").asInt()).isEqualTo(5);
  }

  @Test
  void aStateThatNeverChangedInTheRangeStillHeld() {
    assertThat(
            brief(
                summary(new MockArchive(NodeIds.String, "").add(0, "Jam"), 100, 160).get("states"),
                "value",
                "seconds"))
        .containsExactly("Jam 60.0");
  }

  @Test
  void aMultiStateVariableHasNamedStates() {
    MockArchive archive =
        new MockArchive(NodeIds.UInt16, ushort(0)).add(0, ushort(1)).add(4, ushort(0));
    FakeAddressSpace nodes = archive.server.nodes();
    NodeId names =
        nodes.reference(
            archive.variable,
            NodeIds.HasProperty,
            nodes.node(new NodeId(1, 7), NodeClass.Variable, new QualifiedName(0, "EnumStrings")));
    nodes.set(
        names,
        AttributeId.Value,
        new LocalizedText[] {LocalizedText.english("Off"), LocalizedText.english("On")});
    assertThat(brief(summary(archive, 0, 5).get("states"), "label", "seconds"))
        .containsExactly("On 4.0", "Off 1.0");
  }

  @Test
  void theSummariesAroundADeadlineAddUp() {
    MockArchive archive = new MockArchive().counting(100, 3);
    archive.failingOnceAtItsThirdPage(StatusCodes.Bad_Timeout);
    try (var tools = archive.tools(folder)) {
      List<JsonNode> replies =
          Replies.follow(
              tools,
              "summarize_history",
              1,
              "node_id",
              NODE,
              "start_time",
              at(0),
              "end_time",
              at(34));
      assertThat(replies).hasSize(2);
      assertThat(replies.stream().mapToInt(reply -> reply.get("count").asInt()).sum())
          .isEqualTo(100);
    }
  }

  @Test
  void aRecordingThatEndedMakesNoExcursionWhereverTheRangeBegins() {
    MockArchive archive = new MockArchive().counting(101, 1);
    JsonNode tail = summary(archive, 95, 1_000_000, "high", 98);
    assertThat(brief(tail.get("excursions"), "start", "end")).containsExactly("01:39Z 01:40Z");

    JsonNode later = summary(archive, 500_000, 1_000_000, "high", 98);
    assertThat(later.get("excursions")).isEmpty();
    assertThat(later.get("time_weighted_mean").isNull()).isTrue();
    assertThat(later.get("note").asText()).contains("no samples", at(100));
  }

  @Test
  void aNumberThatIsLoggedOnChangeHoldsThroughARangeWithoutSamples() {
    JsonNode reply = summary(new MockArchive().add(0, 200.0).add(5, 240.0), 600, 660, "high", 230);
    assertThat(reply.get("excursion_seconds").asInt()).isEqualTo(60);
    assertThat(reply.get("time_weighted_mean").asDouble()).isEqualTo(240);
    assertThat(reply.get("note").asText()).contains(at(5));
  }

  @Test
  void anUncertainSampleIsAGapAndNoExtreme() {
    JsonNode reply = summary(new MockArchive().add(0, 1.0).uncertain(5, 99.0).add(8, 2.0), 0, 10);
    assertThat(reply.at("/maximum/value").asDouble()).isEqualTo(2);
    assertThat(brief(reply.get("gaps"), "start", "end", "status"))
        .containsExactly("00:05Z 00:08Z UncertainSensorNotAccurate");
  }

  @Test
  void extremesOfLongIntegersAreExact() {
    long big = 1L << 60;
    JsonNode reply =
        summary(
            new MockArchive(NodeIds.Int64, 0L).add(0, big).add(1, big + 1).add(2, big - 1), 0, 3);
    assertThat(reply.at("/maximum/value").asText()).isEqualTo(Long.toString(big + 1));
    assertThat(reply.at("/minimum/value").asText()).isEqualTo(Long.toString(big - 1));
  }
}
