package io.github.opcuamcp.history;

import static io.github.opcuamcp.history.MockArchive.NODE;
import static io.github.opcuamcp.history.MockArchive.at;
import static io.github.opcuamcp.testkit.ToolHarness.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AggregatesTest {
  private static final String READ = "read_opcua_history";

  @TempDir Path folder;

  private static Object[] request(
      String function, int start, int end, int seconds, String compute) {
    return new Object[] {
      "node_id",
      NODE,
      "start_time",
      at(start),
      "end_time",
      at(end),
      "aggregate_function",
      function,
      "processing_interval",
      seconds * 1000,
      "compute",
      compute
    };
  }

  @Test
  void boundsComeFromSamplesOutsideTheRangeEvenPastBadOnes() {
    MockArchive archive = new MockArchive().add(0, 0.0).add(5, null).add(100, 100.0);
    try (var tools = archive.tools(folder)) {
      JsonNode reply = tools.ok(READ, request("TimeAverage", 20, 40, 0, "auto"));
      assertThat(reply.get("computed_by").asText()).isEqualTo("client");
      assertThat(reply.get("result"))
          .isEqualTo(
              json(
                  "[{'value':30.0,'timestamp':'2025-03-01T00:00:20Z','status':'UncertainDataSubNormal','flags':['Calculated']}]"));
    }
  }

  @Test
  void aServerThatCannotReadBackwardIsAskedForTheBound() {
    MockArchive archive = new MockArchive().add(0, 0.0).add(100, 100.0);
    archive.readsBackward = false;
    try (var tools = archive.tools(folder)) {
      assertThat(
              Replies.values(
                  Replies.whole(tools, READ, request("Interpolative", 20, 40, 10, "client"))))
          .containsExactly(20, 30);
    }
  }

  @Test
  void aCutReplyContinuesOnTheSameBoundaries() {
    try (var tools = new MockArchive().counting(300, 1).tools(folder, 4000)) {
      assertThat(
              Replies.values(Replies.whole(tools, READ, request("Maximum", 0, 300, 3, "client"))))
          .isEqualTo(IntStream.range(0, 100).mapToObj(i -> 3 * i + 2).toList());
    }
  }

  @Test
  void aDeadlineGivesOnlyTheIntervalsThatAreSettled() {
    MockArchive archive = new MockArchive().counting(100, 1);
    archive.failingOnceAtItsThirdPage(StatusCodes.Bad_Timeout);
    try (var tools = archive.tools(folder)) {
      List<JsonNode> replies =
          Replies.follow(tools, READ, 100, request("Count", 0, 100, 20, "client"));
      assertThat(replies.get(0).at("/completeness/reasons")).isEqualTo(json("['deadline']"));
      assertThat(Replies.values(Replies.records(replies))).containsExactly(20, 20, 20, 20, 20);
    }
  }

  @Test
  void aLargeCountersDeltaIsExact() {
    try (var tools =
        new MockArchive(NodeIds.Int64, 0L)
            .add(0, (1L << 60) + 1)
            .add(1, (1L << 60) + 4)
            .tools(folder)) {
      assertThat(
              tools.ok(READ, request("Delta", 0, 10, 0, "client")).at("/result/0/value").asText())
          .isEqualTo("3");
      assertThat(
              tools.ok(READ, request("Maximum", 0, 10, 0, "client")).at("/result/0/value").asText())
          .isEqualTo("1152921504606846980");
    }
  }

  @Test
  void aTextHasACountButNoAverage() {
    try (var tools = new MockArchive(NodeIds.String, "").add(0, "a").add(1, "b").tools(folder)) {
      assertThat(tools.ok(READ, request("Count", 0, 10, 0, "client")).at("/result/0/value").asInt())
          .isEqualTo(2);
      tools.fails("invalid_argument", READ, request("Average", 0, 10, 0, "client"));
      assertThat(
              tools
                  .fails("invalid_argument", READ, request("Median", 0, 10, 0, "client"))
                  .toString())
          .contains("PercentGood");
    }
  }

  @Test
  void theServersAggregatesAreWholeDespiteItsHabits() {
    MockArchive archive = new MockArchive().counting(100, 1);
    archive.offers(NodeIds.AggregateFunction_Average, "Average");
    archive.includesEnd = true;
    archive.overlap = 3;
    try (var tools = archive.tools(folder)) {
      for (boolean cutsOff : List.of(false, true)) {
        archive.cutsOff = cutsOff;
        JsonNode reply = tools.ok(READ, request("Average", 0, 80, 1, "auto"));
        assertThat(reply.get("computed_by").asText()).isEqualTo("server");
        assertThat(Replies.values(Replies.records(List.of(reply)))).isEqualTo(Replies.upTo(80));
      }
      archive.cutsOff = false;
      archive.neverAdvances = true;
      tools.fails("service", READ, request("Average", 0, 80, 1, "server"));
      assertThat(archive.points).isEmpty();
    }
  }
}
