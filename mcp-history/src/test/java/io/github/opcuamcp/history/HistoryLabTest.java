package io.github.opcuamcp.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.Lab;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pack against node-opcua, whose series follow formulas. */
@Tag("interop")
class HistoryLabTest {
  private static final String READ = "read_opcua_history";

  private static Lab lab;
  private static ToolHarness tools;

  private record Series(String node, JsonNode formula) {
    Instant start() {
      return Instant.parse(formula.get("start").asText());
    }

    int count() {
      return formula.get("count").asInt();
    }

    Instant time(int i) {
      return start()
          .plusMillis(
              i / formula.path("perTimestamp").asInt(1) * formula.get("intervalMs").asLong());
    }

    boolean isBad(int i) {
      return formula.has("badEvery") && (i + 1) % formula.get("badEvery").asInt() == 0;
    }

    double value(int i) {
      return formula
          .path("spikes")
          .path(Integer.toString(i))
          .asDouble(
              formula.get("offset").asDouble()
                  + formula.get("step").asDouble() * (i % formula.get("period").asInt()));
    }

    List<String> first(int samples) {
      return IntStream.range(0, samples)
          .mapToObj(
              i ->
                  time(i)
                      + " "
                      + (isBad(i)
                          ? "null " + formula.get("badStatus").asText()
                          : value(i) + " Good"))
          .toList();
    }
  }

  @BeforeAll
  static void start(@TempDir Path state) {
    lab = Lab.shared();
    tools =
        ToolHarness.of(
            ToolSet.builder()
                .add(new CorePack())
                .add(new HistoryPack())
                .settings(CoreSettings.builder().stateDir(state).server(lab.settings()).build()));
  }

  @AfterAll
  static void stop() {
    tools.close();
  }

  @AfterEach
  void noContinuationPointIsLeft() {
    Eventually.holds(
        () -> assertThat(lab.counter(tools, "diagnostics.HistoryContinuationPoints")).isZero());
  }

  private static List<Series> allSeries() {
    return lab.scenario()
        .at("/history/series")
        .valueStream()
        .map(formula -> new Series(lab.node("history." + formula.get("role").asText()), formula))
        .toList();
  }

  private static List<String> brief(List<JsonNode> records) {
    return records.stream()
        .map(
            record ->
                record.get("timestamp").asText()
                    + " "
                    + record.get("value")
                    + " "
                    + record.get("status").asText())
        .toList();
  }

  @Test
  void theSeriesMatchTheirFormulas() {
    for (Series series : allSeries()) {
      for (int size : List.of(0, 100)) {
        assertThat(
                brief(
                    Replies.whole(
                        tools,
                        READ,
                        "node_id",
                        series.node(),
                        "start_time",
                        series.start().toString(),
                        "num_values",
                        size)))
            .isEqualTo(series.first(series.count()));
      }
      for (int size : List.of(1, 2)) {
        assertThat(
                brief(
                    Replies.records(
                        Replies.follow(
                            tools,
                            READ,
                            300,
                            "node_id",
                            series.node(),
                            "start_time",
                            series.start().toString(),
                            "num_values",
                            size))))
            .isEqualTo(series.first(300));
      }
    }
  }

  @Test
  void theSummariesMatchTheFormulas() {
    for (Series series : allSeries()) {
      DoubleSummaryStatistics good =
          IntStream.range(0, series.count())
              .filter(i -> !series.isBad(i))
              .mapToDouble(series::value)
              .summaryStatistics();
      JsonNode summary =
          tools.ok(
              "summarize_history", "node_id", series.node(), "start_time", "1601-01-01T00:00:00Z");
      assertThat(summary.get("count").asInt()).isEqualTo(series.count());
      assertThat(summary.at("/gaps/0/cause").asText()).isEqualTo("before_first_record");
      // A Bad sample that shares its time with the next leaves no time unknown.
      long bad =
          IntStream.range(0, series.count())
              .filter(
                  i ->
                      series.isBad(i)
                          && (i + 1 == series.count()
                              || series.time(i + 1).isAfter(series.time(i))))
              .count();
      assertThat(summary.get("gap_count").asLong() - bad)
          .as(
              "the time before the samples, and after them if a Good one came last and by the clock")
          .isBetween(1L, 2L);
      assertThat(summary.at("/maximum/value").asDouble()).isEqualTo(good.getMax());
      assertThat(summary.get("mean").asDouble()).isCloseTo(good.getAverage(), within(1e-9));
    }
  }

  @Test
  void serverAndClientAggregatesAgree() {
    var softly = new SoftAssertions();
    for (Series series : allSeries()) {
      for (JsonNode function : lab.scenario().at("/history/aggregates")) {
        List<List<JsonNode>> answers =
            Stream.of("server", "client")
                .map(
                    compute ->
                        Replies.whole(
                            tools,
                            READ,
                            "node_id",
                            series.node(),
                            "start_time",
                            series.start().plusMillis(60_500).toString(),
                            "end_time",
                            series.start().plusMillis(3_660_500).toString(),
                            "aggregate_function",
                            function,
                            "processing_interval",
                            90_000,
                            "compute",
                            compute))
                .toList();
        assertThat(answers).allSatisfy(records -> assertThat(records).hasSize(40));
        for (int i = 0; i < 40; i++) {
          JsonNode server = answers.get(0).get(i);
          JsonNode client = answers.get(1).get(i);
          String what =
              series.formula().get("role") + " " + function + ": " + server + " and " + client;
          softly.assertThat(client.get("timestamp")).as(what).isEqualTo(server.get("timestamp"));
          softly
              .assertThat(client.get("value").asDouble())
              .as(what)
              .isCloseTo(server.get("value").asDouble(), within(1e-6));
          softly.assertThat(client.get("status")).as(what).isEqualTo(server.get("status"));
        }
      }
    }
    softly.assertAll();
  }

  @Test
  void eventsComeOncePerResult() {
    List<JsonNode> events =
        Replies.whole(
            tools,
            "read_event_history",
            "node_id",
            lab.node("gms"),
            "start_time",
            lab.scenario().at("/results/start").asText(),
            "num_values",
            50);
    assertThat(events)
        .extracting(event -> event.get("event_id").asText())
        .doesNotHaveDuplicates()
        .hasSize(lab.scenario().at("/results/count").asInt());
    assertThat(events.get(0).get("source_node").asText()).startsWith("ns=");
  }

  @Test
  void errorsAndCancellationLeaveNoContinuationPoint(@TempDir Path folder) {
    assertThat(
            tools
                .fails("service", READ, "node_id", lab.node("writable"))
                .get("statusCode")
                .asText())
        .isEqualTo("BadHistoryOperationUnsupported");
    Object[] large = {
      "node_ids", List.of(lab.node("history.large")), "start_time", "2000-01-01T00:00:00Z"
    };
    var cancelled = new AtomicBoolean();
    tools
        .with(
            tools
                .context()
                .withCancellation(cancelled::get)
                .withProgress((done, total, message) -> cancelled.set(true)))
        .fails("cancelled", "plot_history", large);
    try (var small =
        ToolHarness.of(
            ToolSet.builder()
                .add(new HistoryPack())
                .settings(
                    CoreSettings.builder()
                        .stateDir(folder)
                        .transferRoot(folder)
                        .maxTransferBytes(100_000)
                        .server(lab.settings())
                        .build()))) {
      small.fails(
          "limit_exceeded",
          "export_history",
          Stream.concat(Stream.of(large), Stream.of("output_path", "a.csv")).toArray());
      noContinuationPointIsLeft();
    }
  }

  @Test
  void numbersWithoutAUnitDoNotShareAnAxis() throws IOException {
    List<Integer> heights = new ArrayList<>();
    for (int count = 1; count <= 2; count++) {
      heights.add(
          PlotTest.image(
                  tools.call(
                      "plot_history",
                      ToolHarness.arguments(
                          "node_ids",
                          allSeries().stream().limit(count).map(Series::node).toList(),
                          "start_time",
                          allSeries().get(0).start().toString())),
                  "lab" + count)
              .getHeight());
    }
    assertThat(heights.get(1)).isGreaterThan(heights.get(0));
  }

  @Test
  void aRefusedBackwardAggregateSaysWhatToDo() {
    Series series = allSeries().get(0);
    assertThat(
            tools
                .fails(
                    "service",
                    READ,
                    "node_id",
                    series.node(),
                    "start_time",
                    series.time(100).toString(),
                    "end_time",
                    series.start().toString(),
                    "aggregate_function",
                    "Average")
                .get("hint")
                .asText())
        .contains("Swap start_time and end_time");
  }
}
