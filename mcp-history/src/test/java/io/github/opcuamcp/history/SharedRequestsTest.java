package io.github.opcuamcp.history;

import static io.github.opcuamcp.history.MockArchive.at;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** find_changes reads several nodes in a request, and gives one answer whatever the server does. */
class SharedRequestsTest {
  @TempDir Path folder;
  private final MockPlant plant = new MockPlant();

  /**
   * Twenty sensors, each with timestamps of its own, step near the end. So do twenty parameters.
   */
  private void everySignalIsFoundAtItsOwnTime(Object... more) {
    var random = new Random(3);
    List<String> expected = new ArrayList<>();
    for (int n = 0; n < 20; n++) {
      int signal = n;
      plant.logged(
          "Sensor" + n,
          NodeIds.Double,
          IntStream.rangeClosed(0, 400)
              .boxed()
              .flatMap(
                  i ->
                      Stream.of(
                          i + signal / 100.0, random.nextGaussian() + (i < 370 + signal ? 0 : 30)))
              .toArray());
      expected.add("Sensor" + n + " " + at(370 + n + n / 100.0));
    }
    for (int n = 0; n < 20; n++) {
      plant.logged("Gain" + n, NodeIds.Float, -900_000, 1.5f, 390 + n / 4.0, 2.5f);
      expected.add("Gain" + n + " " + at(390 + n / 4.0));
    }
    try (ToolHarness tools = plant.tools(folder)) {
      JsonNode reply =
          tools.ok(
              "find_changes",
              Stream.concat(
                      Stream.of(
                          "below", MockPlant.LINE, "start_time", at(300), "end_time", at(400)),
                      Stream.of(more))
                  .toArray());

      assertThat(reply.get("changes"))
          .map(change -> change.get("name").asText() + " " + change.get("onset").asText())
          .containsExactlyElementsOf(expected);
      assertThat(plant.points).isEmpty();
    }
  }

  @Test
  void aPlainServerIsNeverAskedForOneNode() {
    everySignalIsFoundAtItsOwnTime();

    assertThat(plant.requests).hasSizeLessThan(25).doesNotContain(1);
  }

  @Test
  void aGivenBaselineIsReadWithTheRangeAndPagesAreFollowedTogether() {
    plant.pageSize = 150;
    everySignalIsFoundAtItsOwnTime("baseline_start", at(0));

    assertThat(plant.requests).hasSizeLessThan(25).doesNotContain(1);
  }

  @Test
  void anAnnouncedLimitIsKept() {
    plant.announcesMostNodes(4);
    everySignalIsFoundAtItsOwnTime();

    assertThat(plant.requests).contains(4).allMatch(nodes -> nodes <= 4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cuts off", "one point", "one node", "includes the end"})
  void aServersHabitsDoNotChangeTheAnswer(String habit) {
    plant.pageSize = 40;
    plant.cutsOff = habit.equals("cuts off");
    plant.includesEnd = habit.equals("includes the end");
    plant.mostPoints = habit.equals("one point") ? 1 : Integer.MAX_VALUE;
    plant.mostNodes = habit.equals("one node") ? 1 : Integer.MAX_VALUE;

    everySignalIsFoundAtItsOwnTime();
  }
}
