package io.github.opcuamcp.history;

import static io.github.opcuamcp.history.MockArchive.NODE;
import static io.github.opcuamcp.history.MockArchive.at;
import static io.github.opcuamcp.history.Replies.upTo;
import static io.github.opcuamcp.testkit.ToolHarness.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.FakeServer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every sample exactly once, and no false "complete", whatever the server does. */
class ServerHabitsTest {
  private static final String READ = "read_opcua_history";

  @TempDir Path folder;
  private final MockArchive archive = new MockArchive();

  @AfterEach
  void noContinuationPointIsLeft() {
    Eventually.holds(() -> assertThat(archive.points).isEmpty());
  }

  private List<Integer> all(int endSecond, int numValues) {
    try (var tools = archive.tools(folder)) {
      return Replies.values(
          Replies.whole(
              tools,
              READ,
              "node_id",
              NODE,
              "start_time",
              at(0),
              "end_time",
              at(endSecond),
              "num_values",
              numValues));
    }
  }

  private JsonNode once(int numValues) {
    try (var tools = archive.tools(folder)) {
      return tools.ok(
          READ,
          "node_id",
          NODE,
          "start_time",
          at(0),
          "end_time",
          at(9000),
          "num_values",
          numValues);
    }
  }

  @Test
  void shortPagesAreFollowedToTheCallsLimit() {
    archive.counting(200, 3);
    JsonNode reply = once(100);
    assertThat(reply.at("/result/99"))
        .isEqualTo(json("{'value':99.0,'timestamp':'2025-03-01T00:00:33Z','status':'Good'}"));
    assertThat(reply.get("completeness"))
        .isEqualTo(
            json(
                "{'complete':false,'reasons':['requestLimit'],'returned':100,'truncated':true,'limit':100,'dropped':0,'remaining':true,'continuation':{'start_time':'2025-03-01T00:00:33Z','end_time':'2025-03-01T02:30:00Z','skip':1}}"));
  }

  @Test
  void noReplyHoldsMoreThanFiveThousand() {
    archive.counting(5001, 1).pageSize = 4000;
    assertThat(once(99_999).get("completeness").toString())
        .contains("\"reasons\":[\"contractLimit\"],\"returned\":5000", "\"limit\":5000");
  }

  @Test
  void moreSamplesThanAPageMayShareATimestamp() {
    archive.counting(130, 60);
    assertThat(all(10, 7)).isEqualTo(upTo(130));
  }

  @Test
  void twinsWithOneTimeAndValueAreAllKept() {
    IntStream.range(0, 140).forEach(i -> archive.add(i < 80 ? 0 : Math.floorDiv(i, 4), 1.0));
    assertThat(all(100, 0)).hasSize(140);
  }

  @Test
  void aReadThatIsCutOffWithoutAContinuationPointGoesOn() {
    archive.counting(200, 3).cutsOff = true;
    assertThat(once(0).get("result")).hasSize(200);
    assertThat(all(100, 40)).isEqualTo(upTo(200));
  }

  @Test
  void aCutAmongSamplesOfOneTimestampIsNeverCalledComplete() {
    archive.counting(30, 30).cutsOff = true;
    assertThat(once(0).at("/completeness/reasons")).isEqualTo(json("['serverLimit']"));
    archive.add(5, 30.0).readsBackward = false;
    JsonNode reply = once(0);
    assertThat(reply.at("/completeness/reasons")).isEqualTo(json("['serverLimit']"));
    assertThat(reply.at("/completeness/continuation").isNull()).isTrue();
    assertThat(reply.get("note").asText()).contains(at(0));
  }

  @Test
  void aSampleAtTheEndTimeIsLeftOut() {
    archive.counting(100, 2).includesEnd = true;
    assertThat(all(30, 0)).isEqualTo(upTo(60));
  }

  @Test
  void samplesThatComeAgainOnTheNextPageAreGivenOnce() {
    archive.counting(200, 3).overlap = 1;
    assertThat(all(100, 0)).isEqualTo(upTo(200));
    archive.overlap = 10;
    assertThat(all(100, 0)).isEqualTo(upTo(200));
  }

  @Test
  void aServerThatSendsOnePageForeverIsReadByTime() {
    archive.counting(100, 2).neverAdvances = true;
    archive.reusesPoint = true;
    assertThat(all(100, 0)).isEqualTo(upTo(100));
  }

  @Test
  void onePageForeverAtOneTimestampEndsIncomplete() {
    archive.counting(100, 100).neverAdvances = true;
    JsonNode reply = once(0);
    assertThat(Replies.values(Replies.records(List.of(reply)))).isEqualTo(upTo(25));
    assertThat(reply.at("/completeness/reasons")).isEqualTo(json("['serverLimit']"));
  }

  @Test
  void aHistoryOutOfOrderIsPutInOrder() {
    Collections.shuffle(archive.counting(90, 1).samples, new Random(3));
    assertThat(all(100, 20)).isEqualTo(upTo(90));
    try (var tools = archive.tools(folder)) {
      assertThat(
              tools
                  .ok(
                      "summarize_history",
                      "node_id",
                      NODE,
                      "start_time",
                      at(0),
                      "end_time",
                      at(100))
                  .at("/completeness/reasons")
                  .toString())
          .contains("unordered");
    }
  }

  @Test
  void aLostContinuationPointAndAPageThatIsTooLargeAreGotOver() {
    archive.counting(100, 3).beforePage =
        page -> {
          if (page == 0) {
            throw FakeServer.fault(StatusCodes.Bad_ResponseTooLarge);
          } else if (page == 2) {
            archive.points.clear();
          }
          return null;
        };
    assertThat(all(100, 0)).isEqualTo(upTo(100));
  }

  @Test
  void aBackwardReadContinuesToo() {
    try (var tools = archive.counting(60, 3).tools(folder)) {
      assertThat(
              Replies.values(
                  Replies.whole(
                      tools,
                      READ,
                      "node_id",
                      NODE,
                      "start_time",
                      at(100),
                      "end_time",
                      at(-1),
                      "num_values",
                      7)))
          .isEqualTo(upTo(60).stream().sorted(Comparator.reverseOrder()).toList());
    }
  }

  @Test
  void theReplyBudgetCutsAPageAndADefaultedEndIsPinned() {
    try (var tools = archive.counting(300, 7).tools(folder, 4000)) {
      List<JsonNode> replies =
          Replies.follow(tools, READ, 1000, "node_id", NODE, "start_time", at(0));
      assertThat(Replies.values(Replies.records(replies))).isEqualTo(upTo(300));
      assertThat(replies.get(0).at("/completeness/reasons")).isEqualTo(json("['replyLimit']"));
      assertThat(replies.get(3).at("/completeness/continuation/end_time").asText())
          .isNotEmpty()
          .isEqualTo(replies.get(0).at("/completeness/continuation/end_time").asText());
    }
  }

  @Test
  void eventsAreContinuedFromTheLastFetchedOneEvenIfAllWereFiltered() {
    archive.counting(120, 7).overlap = 2;
    try (var tools = archive.tools(folder)) {
      List<JsonNode> events =
          Replies.whole(
              tools,
              "read_event_history",
              "start_time",
              at(0),
              "num_values",
              30,
              "severity_min",
              100);
      assertThat(events)
          .extracting(event -> event.get("severity").asInt())
          .isEqualTo(upTo(120).subList(100, 120));
      assertThat(events.get(0).get("active").isNull()).isTrue();
    }
  }

  @Test
  void aDeadlineGivesWhatWasReadAndAContinuation() {
    archive.counting(100, 3).failingOnceAtItsThirdPage(StatusCodes.Bad_Timeout);
    try (var tools = archive.tools(folder)) {
      List<JsonNode> replies =
          Replies.follow(tools, READ, 1000, "node_id", NODE, "start_time", at(0));
      assertThat(replies.get(0).at("/completeness/reasons")).isEqualTo(json("['deadline']"));
      assertThat(Replies.values(Replies.records(replies))).isEqualTo(upTo(100));
    }
  }

  @Test
  void aFailureAndACancellationReleaseThePoint() {
    var cancelled = new AtomicBoolean();
    archive.counting(500, 1).beforePage =
        page -> {
          if (page == 2) {
            throw FakeServer.fault(StatusCodes.Bad_InternalError);
          }
          cancelled.set(page >= 5);
          return null;
        };
    try (var tools = archive.tools(folder)) {
      tools.fails("service", READ, "node_id", NODE, "start_time", at(0));
      assertThat(archive.points).isEmpty();
      tools
          .with(tools.context().withCancellation(cancelled::get))
          .fails("cancelled", READ, "node_id", NODE, "start_time", at(0));
    }
  }

  @Test
  void anyMixOfHabitsGivesEverySampleOnce() {
    var random = new Random(13);
    try (var tools = archive.tools(folder)) {
      for (int round = 0; round < 150; round++) {
        archive.samples.clear();
        archive.pageSize = 6 + random.nextInt(20);
        archive.cutsOff = random.nextInt(3) == 0;
        archive.includesEnd = random.nextBoolean();
        archive.reusesPoint = random.nextBoolean();
        archive.overlap = random.nextBoolean() ? 0 : random.nextInt(5);
        int perSecond = 1 + random.nextInt(archive.cutsOff ? 5 : 30);
        int count = random.nextInt(90);
        int end = 1 + random.nextInt(40);
        archive.counting(count, perSecond);
        assertThat(
                Replies.values(
                    Replies.whole(
                        tools,
                        READ,
                        "node_id",
                        NODE,
                        "start_time",
                        at(0),
                        "end_time",
                        at(end),
                        "num_values",
                        random.nextBoolean() ? 0 : 8 + random.nextInt(40))))
            .as("round %d", round)
            .isEqualTo(upTo(Math.min(count, end * perSecond)));
      }
    }
  }

  @Test
  void aFullReplyFetchesLittleMoreThanItHoldsAndNamesTheWayToTheWholeRange() {
    archive.counting(5000, 1).pageSize = 1000;
    try (var tools = archive.tools(folder, 50_000)) {
      JsonNode reply = tools.ok(READ, "node_id", NODE, "start_time", at(0));
      assertThat(reply.toString().length()).isBetween(49_000, 50_000);
      assertThat(reply.get("note").asText()).contains("summarize_history");
      assertThat(archive.samplesSent).as("one page").isLessThanOrEqualTo(1000);
    }
  }

  @Test
  void theLongestNumbersAndTextsFitEveryBudget() {
    IntStream.range(0, 200)
        .forEach(
            i ->
                archive.uncertain(
                    i + 0.001, i < 100 ? (Object) (-Double.MIN_NORMAL) : "ü\"".repeat(i % 40)));
    for (int budget = 4000; budget < 40_000; budget += 3001) {
      try (var tools = archive.tools(folder, budget)) {
        assertThat(
                Replies.whole(
                    tools, READ, "node_id", NODE, "start_time", at(0), "end_time", at(100)))
            .hasSize(100);
        assertThat(Replies.whole(tools, READ, "node_id", NODE, "start_time", at(0))).hasSize(200);
      }
    }
  }

  @Test
  void anEmptyRangeNamesTheLastSampleBeforeIt() {
    try (var tools = archive.counting(10, 1).tools(folder)) {
      JsonNode reply = tools.ok(READ, "node_id", NODE);
      assertThat(reply.get("result")).isEmpty();
      assertThat(reply.get("note").asText()).contains(at(9));
    }
  }

  @Test
  void largePagesAreReadAheadAndStillCountedOnce() {
    archive.counting(7000, 3).pageSize = 1000;
    try (var tools = archive.tools(folder)) {
      for (int habits = 0; habits < 16; habits++) {
        archive.overlap = (habits & 1) * 5;
        archive.reusesPoint = (habits & 2) != 0;
        archive.neverAdvances = (habits & 4) != 0;
        archive.includesEnd = (habits & 8) != 0;
        JsonNode reply =
            tools.ok(
                "summarize_history", "node_id", NODE, "start_time", at(0), "end_time", at(2000));
        assertThat(reply.get("count").asInt()).as("habits %d", habits).isEqualTo(6000);
        assertThat(reply.get("mean").asDouble()).isEqualTo(2999.5);
        assertThat(reply.at("/completeness/complete").asBoolean()).isTrue();
        assertThat(archive.points).isEmpty();
      }
    }
  }

  @Test
  void aPageThatWasReadAheadIsReleasedAfterAFailureACancellationAndAnInterrupt() {
    archive.counting(9000, 1).pageSize = 1000;
    Object[] arguments = {"node_id", NODE, "start_time", at(0)};
    try (var tools =
        archive.failingOnceAtItsThirdPage(StatusCodes.Bad_InternalError).tools(folder)) {
      tools.fails("service", "summarize_history", arguments);
      assertThat(archive.points).isEmpty();

      var cancelled = new AtomicBoolean();
      tools
          .with(
              tools
                  .context()
                  .withCancellation(cancelled::get)
                  .withProgress((done, total, message) -> cancelled.set(true)))
          .fails("cancelled", "summarize_history", arguments);
      noContinuationPointIsLeft();

      tools
          .with(
              tools
                  .context()
                  .withProgress((done, total, message) -> Thread.currentThread().interrupt()))
          .fails("cancelled", "summarize_history", arguments);
      assertThat(Thread.interrupted()).isTrue();
    }
  }
}
