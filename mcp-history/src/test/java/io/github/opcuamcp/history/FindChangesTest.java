package io.github.opcuamcp.history;

import static io.github.opcuamcp.history.MockArchive.at;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.testkit.Lab;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindChangesTest {
  @TempDir Path folder;
  private final Random random = new Random(17);

  private IntFunction<Object> noisy(IntToDoubleFunction level) {
    return i -> level.applyAsDouble(i) + random.nextGaussian();
  }

  private static JsonNode changes(ToolHarness tools, double start, double end) {
    return tools.ok(
        "find_changes", "below", MockPlant.LINE, "start_time", at(start), "end_time", at(end));
  }

  @Test
  void eachKindIsFoundAndDatedAndWhatAlwaysMovesIsNot() {
    var plant =
        new MockPlant()
            .sampled("Ramp", NodeIds.Double, 1500, noisy(i -> 50 + Math.max(0, i - 1050) * 0.5))
            .sampled("Step", NodeIds.Double, 1500, noisy(i -> i < 1100 ? 50 : 56))
            .sampled(
                "Spread",
                NodeIds.Double,
                1500,
                i -> 50 + random.nextGaussian() * (i < 1150 ? 1 : 8))
            .sampled(
                "Stuck", NodeIds.Double, 1500, i -> i < 1200 ? 50 + random.nextGaussian() : 50.25)
            .logged("Gain", NodeIds.Float, -90_000, 1.5f, 1250, 2.5f, 1260, 1.5f)
            .logged("Recipe", NodeIds.String, -90_000, "A", 1300, "B")
            .sampled(
                "StoppedBefore",
                NodeIds.Double,
                1500,
                i -> i > 300 && i < 550 ? 0.0 : (i < 1350 ? 100 : 108) + random.nextGaussian())
            .sampled("Failed", NodeIds.Double, 1500, i -> i < 1400 ? random.nextGaussian() : null)
            .sampled("Quiet", NodeIds.Double, 1500, noisy(i -> 7))
            .sampled("LifeBit", NodeIds.Boolean, 1500, i -> i % 2 == 0)
            .sampled("Counter", NodeIds.Int16, 1500, i -> (short) (31_500 + i))
            .sampled("Press", NodeIds.Double, 1500, noisy(i -> i % 10 < 2 ? 300 : 5))
            .logged("Untouched", NodeIds.Float, -90_000, 1.5f);
    try (ToolHarness tools = plant.tools(folder)) {
      JsonNode reply = changes(tools, 1000, 1500);

      assertThat(reply.get("changes"))
          .map(change -> change.get("name").asText() + " " + change.get("kind").asText())
          .containsExactly(
              "Ramp ramp",
              "Step step",
              "Spread spread",
              "Stuck stuck",
              "Gain edit",
              "Recipe state",
              "StoppedBefore step",
              "Failed quality");
      for (int i = 0; i < 8; i++) {
        assertThat(Instant.parse(reply.at("/changes/" + i + "/onset").asText()))
            .isBetween(Instant.parse(at(1047 + 50 * i)), Instant.parse(at(1058 + 50 * i)));
      }
      assertThat(reply.at("/changes/4/put_back").asBoolean()).isTrue();
      assertThat(reply.at("/changes/5/after").asText()).isEqualTo("B");
      assertThat(reply.get("examined").asInt()).isEqualTo(13);
      assertThat(reply.get("note").asText()).contains("not proof of cause");
      assertThat(changes(tools, 800, 1000).get("changes")).isEmpty();
    }
  }

  @Test
  void aLifeBitThatStopsIsAChangeUnlessTheWholeArchiveDid() {
    var plant = new MockPlant().sampled("LifeBit", NodeIds.Boolean, 300, i -> i % 2 == 0);
    try (ToolHarness tools = plant.tools(folder)) {
      JsonNode alone = changes(tools, 200, 400);
      plant.sampled("Other", NodeIds.Double, 400, noisy(i -> 0));

      assertThat(alone.get("changes")).isEmpty();
      assertThat(alone.get("note").asText()).contains("stop at " + at(299));
      assertThat(changes(tools, 200, 400).get("changes").findValuesAsText("kind"))
          .containsExactly("stuck");
    }
  }

  @Test
  void aDriftThatAShortBaselineCannotJudgeIsNeitherAChangeNorQuiet() {
    double[] wander = {0};
    var plant =
        new MockPlant()
            .sampled(
                "Slow",
                NodeIds.Double,
                4200,
                i -> {
                  wander[0] = 0.95 * wander[0] + 0.31 * random.nextGaussian();
                  return wander[0] + 0.08 * Math.max(0, i - 4050);
                });
    try (ToolHarness tools = plant.tools(folder)) {
      JsonNode brief =
          tools.ok(
              "find_changes",
              "below",
              MockPlant.LINE,
              "baseline_start",
              at(3900),
              "start_time",
              at(4000),
              "end_time",
              at(4200));
      JsonNode ample = changes(tools, 4000, 4200);

      assertThat(brief.get("changes")).isEmpty();
      assertThat(brief.get("undecided").findValuesAsText("name")).containsExactly("Slow");
      assertThat(brief.get("note").asText()).contains("earlier baseline_start");
      assertThat(ample.get("changes").findValuesAsText("kind")).containsExactly("ramp");
      assertThat(ample.has("undecided")).isFalse();
    }
  }

  @Test
  void tooLittleBaselineIsSaidAndNotJudged() {
    var plant = new MockPlant().sampled("New", NodeIds.Double, 100, noisy(i -> 5));
    try (ToolHarness tools = plant.tools(folder)) {
      for (int start : new int[] {0, 1, 3, 12}) {
        assertThat(
                tools
                    .fails(
                        "invalid_argument",
                        "find_changes",
                        "below",
                        MockPlant.LINE,
                        "start_time",
                        at(start),
                        "end_time",
                        at(100))
                    .get("message")
                    .asText())
            .contains("Too little baseline");
      }
      plant.logged("Old", NodeIds.Boolean, -5000, true);
      JsonNode reply =
          tools.ok(
              "find_changes",
              "signals",
              Stream.of("New", "Old", "Nothing")
                  .map(name -> Map.of("node_id", MockPlant.node(name)))
                  .toList(),
              "start_time",
              at(3),
              "end_time",
              at(100));

      assertThat(reply.get("examined").asInt()).isEqualTo(1);
      assertThat(reply.get("unreadable").findValuesAsText("node_id"))
          .containsExactlyInAnyOrder(MockPlant.node("New"), MockPlant.node("Nothing"));
    }
  }

  /** The Tennessee Eastman runs, whose faults their authors injected at row 161. */
  @Tag("interop")
  @ParameterizedTest
  @CsvSource({"d00,", "d04,X9 X51", "d06,X1 X44", "d14,X9 X21 X51"})
  void aChemicalPlantsFaultsAreTracedToTheirFirstSignal(String run, String first)
      throws IOException {
    List<String[]> rows;
    Path file = Lab.data("plants/tennessee-eastman/" + run + "_te.dat.gz");
    try (var in = new GZIPInputStream(Files.newInputStream(file))) {
      rows =
          new String(in.readAllBytes(), UTF_8)
              .lines()
              .map(line -> line.strip().split("\\s+", -1))
              .toList();
    }
    var plant = new MockPlant();
    IntStream.range(0, 52)
        .forEach(
            column ->
                plant.logged(
                    "X" + (column + 1),
                    NodeIds.Double,
                    IntStream.range(0, 280)
                        .boxed()
                        .flatMap(
                            row ->
                                Stream.of(180 * (row + 1), Double.valueOf(rows.get(row)[column])))
                        .toArray()));
    try (ToolHarness tools = plant.tools(folder)) {
      JsonNode reply =
          tools.ok(
              "find_changes",
              "below",
              MockPlant.LINE,
              "baseline_start",
              at(180),
              "start_time",
              at(141 * 180),
              "end_time",
              at(281 * 180));

      assertThat(reply.get("examined").asInt()).isEqualTo(52);
      if (first == null) {
        assertThat(reply.get("changes")).isEmpty();
      } else {
        assertThat(reply.at("/changes/0/name").asText()).isIn((Object[]) first.split(" ", -1));
        assertThat(Instant.parse(reply.at("/changes/0/onset").asText()))
            .isBetween(Instant.parse(at(151 * 180)), Instant.parse(at(171 * 180)));
      }
    }
  }
}
