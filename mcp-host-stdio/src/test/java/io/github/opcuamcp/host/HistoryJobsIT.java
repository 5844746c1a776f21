package io.github.opcuamcp.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.LabServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * An engineer's questions about the lab's factory, through the jar and against its true answers.
 */
@Tag("interop")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HistoryJobsIT {
  private static final String LINE = "ns=2;s=Line1";

  private final LocalDate day = LocalDate.now(ZoneOffset.ofHours(1)).minusDays(1);
  private LabServer historian;
  private LabServer mill;
  private HostProcess host;
  private JsonNode truth;
  private Path folder;
  private int bytes;

  @BeforeAll
  void start(@TempDir Path state) throws IOException {
    folder = state;
    historian =
        LabServer.nodeOpcua(
            "--import",
            seed(state),
            "factory/historian.mjs",
            "--day",
            day.toString(),
            "--truth",
            state.resolve("truth.json").toString());
    mill = LabServer.nodeOpcua("factory/machine.mjs", "--day", day.toString());
    truth = Json.parse(Files.readString(state.resolve("truth.json")));
    Path config =
        Files.writeString(
            state.resolve("settings.yaml"),
            "{timeZone: Africa/Lagos, servers: {line: {url: '%s', securityMode: None}, mill: {url: '%s', securityMode: None}}}"
                .formatted(historian.url(), mill.url()));
    host =
        HostProcess.serve(
            state,
            "--config",
            config.toString(),
            "--max-reply-bytes",
            "50000",
            "--transfer-root",
            Files.createDirectory(state.resolve("files")).toString());
  }

  /**
   * The historian's noise and journal depend on how long after the story day it starts, so that
   * time is fixed. {@code -Dstory.minutes} gives another.
   */
  private String seed(Path state) throws IOException {
    OffsetDateTime start =
        day.plusDays(1)
            .atStartOfDay()
            .atOffset(ZoneOffset.ofHours(1))
            .plusMinutes(Long.getLong("story.minutes", 0));
    String script =
        """
        const factory = `file://${process.cwd()}/factory/`;
        await import(factory + "common.mjs");
        const now = Date.now;
        Date.now = () => %d;
        await import(factory + "story.mjs");
        Date.now = now;
        """
            .formatted(start.toInstant().toEpochMilli());
    return Files.writeString(state.resolve("seed.mjs"), script).toString();
  }

  @AfterAll
  void stop() {
    host.close();
    mill.close();
    historian.close();
  }

  @AfterEach
  void aJobTakesAtMostTenKilobytes() {
    int used = bytes;
    bytes = 0;
    assertThat(used).isBetween(1, 10_000);
  }

  private JsonNode ask(String tool, String from, String to, Object... arguments) {
    JsonNode reply =
        host.ok(
            tool,
            Stream.concat(
                    Stream.of(arguments),
                    Stream.of(
                        "session_name",
                        "line",
                        "start_time",
                        day + "T" + from,
                        "end_time",
                        to.equals("24:00") ? day.plusDays(1) + "T00:00" : day + "T" + to))
                .toArray());
    bytes += Json.utf8(reply).length;
    return reply;
  }

  private static Instant time(JsonNode text) {
    return OffsetDateTime.parse(text.asText()).toInstant();
  }

  @Test
  void whyTheLineStopped() {
    JsonNode changes = ask("find_changes", "13:05", "14:06", "below", LINE).get("changes");
    JsonNode alarms = ask("summarize_events", "13:05", "14:10", "top", 3);
    Instant stop = time(truth.get("stop"));

    assertThat(changes.findValuesAsText("name"))
        .containsSubsequence("P07", "Motor1.BearingTemp", "Motor1.Current", "Motor1.ZSW1", "State")
        .doesNotContain(
            "AirPressure", "Washer.Temperature", "TotalCount", "ShiftCount", "RejectCount");
    assertThat(
            time(
                changes
                    .valueStream()
                    .filter(change -> change.get("name").asText().endsWith("BearingTemp"))
                    .findFirst()
                    .orElseThrow()
                    .get("onset")))
        .isBetween(stop.minusSeconds(41 * 60), stop.minusSeconds(37 * 60));
    assertThat(changes.findValuesAsText("onset")).contains(day + "T14:05:12+01:00");
    theTripLeadsItsFlood(alarms);
  }

  /**
   * The journal differs with the seed. When the glue tank chatters shortly before the stop, the
   * flood begins with that or with the bearing's warning, and the trip is its cascade. Once in some
   * 150 journals a stray alarm comes within a moment before the trip.
   */
  private void theTripLeadsItsFlood(JsonNode alarms) {
    Instant trip = time(truth.get("stop")).minusMillis(120);
    assertThat(alarms.get("floods"))
        .filteredOn(
            flood ->
                !time(flood.get("start")).isAfter(trip) && time(flood.get("end")).isAfter(trip))
        .map(flood -> flood.has("cascade") ? flood.get("cascade") : flood)
        .singleElement()
        .satisfies(
            lead -> {
              Instant start = time(lead.get("start"));
              assertThat(start).as("%s", alarms).isBetween(trip.minusSeconds(3), trip);
              assertThat(lead.at("/first/condition_name").asText().equals("Overcurrent"))
                  .isEqualTo(start.equals(trip));
            });
  }

  @Test
  void aQuietQuarterOfAnHourHasNoChanges() {
    assertThat(ask("find_changes", "17:42", "17:57", "below", LINE).get("changes")).isEmpty();
  }

  private JsonNode oee() {
    return ask(
        "compute_oee",
        "14:00",
        "22:00",
        "state_node",
        LINE + ".State",
        "running",
        List.of("Running"),
        "planned_stop",
        List.of("Break"),
        "total_node",
        LINE + ".TotalCount",
        "reject_node",
        LINE + ".RejectCount",
        "ideal_cycle_seconds",
        2);
  }

  @Test
  void theLateShiftsOee() {
    JsonNode reply = oee();
    JsonNode shift = truth.get("lateShift");

    assertThat(reply.get("oee").asDouble()).isCloseTo(shift.get("oee").asDouble(), within(1e-9));
    assertThat(reply.get("run_seconds").asDouble())
        .isCloseTo(shift.get("run").asDouble(), within(1e-3));
    assertThat(reply.get("total_count").asInt()).isEqualTo(shift.get("parts").asInt());
    assertThat(reply.get("reject_count").asInt()).isEqualTo(shift.get("rejects").asInt());
  }

  @Test
  void theMostFrequentAlarms() {
    JsonNode reply = ask("summarize_events", "00:00", "24:00");

    assertThat(reply.get("event_count").asInt()).isEqualTo(truth.get("eventsOnStoryDay").asInt());
    assertThat(reply.get("top"))
        .map(
            alarm ->
                alarm.get("source_name").asText()
                    + "."
                    + alarm.get("condition_name").asText()
                    + alarm.get("count"))
        .containsExactlyElementsOf(
            truth
                .get("topAlarms")
                .valueStream()
                .map(alarm -> alarm.get(0).asText() + alarm.get(1))
                .toList());
    assertThat(reply.get("top"))
        .filteredOn(alarm -> alarm.get("chattering").asBoolean())
        .map(alarm -> alarm.get("source_name").asText())
        .containsExactly("GlueTank");
  }

  @Test
  void whichParametersChanged() {
    JsonNode reply = ask("find_changes", "00:00", "24:00", "below", LINE + ".Parameters");

    assertThat(reply.get("examined").asInt()).isEqualTo(60);
    assertThat(reply.get("changes").findValuesAsText("name"))
        .containsExactlyInAnyOrderElementsOf(
            truth.get("changedParameters").valueStream().map(JsonNode::asText).toList());
  }

  @Test
  void theMillsScrapFollowsTheWasher() throws IOException {
    var washer = Map.of("node_id", LINE + ".Washer.Temperature");
    var scrap =
        Map.of(
            "node_id",
            host.ok("FindNodes", "query", "ScrapRate", "sessionName", "mill")
                .at("/matches/0/nodeId")
                .asText(),
            "session_name",
            "mill");
    JsonNode reply = ask("correlate_history", "00:00", "24:00", "a", washer, "b", scrap);
    ask("correlate_history", "14:00", "22:00", "a", washer, "b", scrap);
    JsonNode plot =
        ask(
            "plot_history",
            "12:00",
            "16:00",
            "signals",
            List.of(washer, scrap),
            "mark_events",
            800,
            "output_path",
            "scrap.png");

    assertThat(reply.get("significant").asBoolean()).isTrue();
    assertThat(reply.get("coefficient").asDouble()).isGreaterThan(0.9);
    assertThat(reply.get("lag_seconds").asDouble()).isCloseTo(1200, within(120.0));
    assertThat(plot.get("events").findValuesAsText("source_name")).containsExactly("Motor1");
    assertThat(Files.size(folder.resolve("files/scrap.png"))).isGreaterThan(5000);
  }

  private JsonNode partsEachHour() {
    return ask(
        "summarize_history",
        "14:00",
        "22:00",
        "node_id",
        LINE + ".TotalCount",
        "as",
        "counter",
        "every_seconds",
        3600);
  }

  @Test
  void partsInEachHourAcrossTheWrap() {
    JsonNode reply = partsEachHour();
    JsonNode plot =
        ask(
            "plot_history",
            "14:00",
            "22:00",
            "node_ids",
            List.of(LINE + ".TotalCount"),
            "as",
            "counter");

    assertThat(reply.get("intervals").findValues("increase"))
        .containsExactlyElementsOf(truth.get("partsPerHour"));
    assertThat(reply.get("wraps").asInt()).isEqualTo(1);
    assertThat(plot.at("/series/0/maximum/value").asDouble())
        .isCloseTo(reply.get("increase").asDouble(), within(5.0));
    assertThat(
            ask(
                    "summarize_history",
                    "00:00",
                    "24:00",
                    "node_id",
                    LINE + ".ShiftCount",
                    "as",
                    "counter")
                .get("resets")
                .asInt())
        .isEqualTo(3);
  }

  @Test
  void whenTheFaultBitWasSet() {
    JsonNode reply =
        ask("summarize_history", "00:00", "24:00", "node_id", LINE + ".Motor1.ZSW1", "bit", 3);

    assertThat(reply.get("changes").findValuesAsText("timestamp"))
        .containsExactly(day + "T14:05:12+01:00", day + "T14:28:12+01:00");
    assertThat(
            ask(
                    "find_periods",
                    "00:00",
                    "24:00",
                    "conditions",
                    List.of(
                        Map.of("node_id", LINE + ".Motor1.ZSW1", "bit", 3),
                        Map.of("node_id", LINE + ".State", "equals", "Fault")))
                .get("total_seconds")
                .asInt())
        .isEqualTo(23 * 60);
  }

  @Test
  void aFaultOfAFifthOfASecondIsCaughtWithWhatWentBefore(@TempDir Path state) throws Exception {
    Path faults = state.resolve("plc.json.faults");
    Path config;
    String block;
    Instant fault;
    try (LabServer plc =
        LabServer.nodeOpcua("factory/plc.mjs", "--truth", state.resolve("plc.json").toString())) {
      config =
          Files.writeString(
              state.resolve("settings.yaml"),
              "{recorder: {store: recordings}, servers: {plc: {url: '%s', securityMode: None}}}"
                  .formatted(plc.url()));
      try (HostProcess recording = HostProcess.serve(state, "--config", config.toString())) {
        block =
            recording
                .ok("FindNodes", "query", "DB_Line", "nodeClass", "Object")
                .at("/matches/0/nodeId")
                .asText();
        JsonNode started =
            recording.ok(
                "start_recording", "below", block, "sampling_ms", 100, "duration_seconds", 600);
        for (int i = 0; i < 240 && !Files.exists(faults); i++) {
          Thread.sleep(500);
        }
        // A reader sees a recording two seconds late at most.
        Thread.sleep(4000);
        JsonNode periods =
            recording.ok(
                "find_periods",
                "conditions",
                List.of(Map.of("node_id", block + ".\"LightBarrierFault\"", "equals", "true")),
                "start_time",
                "-10m");
        fault = Instant.parse(Files.readAllLines(faults).get(0));
        JsonNode changes =
            recording.ok(
                "find_changes",
                "below",
                block,
                "start_time",
                fault.minusSeconds(10).toString(),
                "end_time",
                fault.plusSeconds(1).toString());
        bytes = Json.utf8(started).length + Json.utf8(periods).length + Json.utf8(changes).length;

        assertThat(periods.get("source").asText()).isEqualTo("recorder");
        assertThat(periods.get("count").asInt()).as("%s", periods).isEqualTo(1);
        assertThat(time(periods.at("/periods/0/start")))
            .isBetween(fault.minusMillis(300), fault.plusMillis(300));
        assertThat(changes.get("changes").findValuesAsText("name"))
            .as("%s", changes)
            .startsWith("AirPressure")
            .containsExactlyInAnyOrder("AirPressure", "LightBarrierFault", "AlarmWord1");
      }
    }
    try (HostProcess alone = HostProcess.serve(state, "--config", config.toString())) {
      theRecordingAnswersWithThePlcOff(alone, block, fault);
    }
  }

  /** No call names a source, so each has to fall back by itself. */
  private static void theRecordingAnswersWithThePlcOff(
      HostProcess alone, String block, Instant fault) {
    UnaryOperator<String> tag = name -> block + ".\"" + name + "\"";
    BiFunction<String, List<Object>, JsonNode> ask =
        (tool, arguments) -> {
          JsonNode reply =
              alone.ok(
                  tool,
                  Stream.concat(
                          arguments.stream(),
                          Stream.of(
                              "start_time",
                              fault.minusSeconds(18).toString(),
                              "end_time",
                              fault.plusSeconds(2).toString()))
                      .toArray());
          assertThat(reply.get("source").asText()).isEqualTo("recorder");
          return reply;
        };
    var air = Map.of("node_id", tag.apply("AirPressure"));
    var barrier = Map.of("node_id", tag.apply("LightBarrierFault"));

    assertThat(ask.apply("find_changes", List.of("below", block)).findValuesAsText("name"))
        .containsExactlyInAnyOrder("AirPressure", "LightBarrierFault", "AlarmWord1");
    assertThat(
            ask.apply("find_changes", List.of("signals", List.of(barrier, air)))
                .findValuesAsText("name"))
        .containsExactly("AirPressure", "LightBarrierFault");
    assertThat(
            ask.apply(
                    "find_periods",
                    List.of(
                        "conditions",
                        List.of(Map.of("node_id", tag.apply("AlarmWord1"), "bit", 2))))
                .get("count")
                .asInt())
        .isEqualTo(1);
    assertThat(
            ask.apply(
                    "summarize_history",
                    List.of("node_id", tag.apply("PartCounter"), "as", "counter"))
                .get("increase")
                .asInt())
        .isBetween(9, 11);
    JsonNode oee =
        ask.apply(
            "compute_oee",
            List.of(
                "state_node",
                tag.apply("LightBarrierFault"),
                "running",
                List.of("false"),
                "total_node",
                tag.apply("PartCounter")));
    assertThat(oee.get("availability").asDouble()).isBetween(0.95, 0.999);
    assertThat(oee.get("total_count").asInt()).isBetween(9, 11);
    assertThat(
            ask.apply("correlate_history", List.of("a", air, "b", barrier))
                .get("coefficient")
                .asDouble())
        .isLessThan(-0.25);
  }

  @Test
  void theRecordingStandsInForAServerWithHistoryOnceItIsOff(@TempDir Path state) throws Exception {
    String config;
    Object[] scrap;
    try (LabServer own = LabServer.nodeOpcua("factory/machine.mjs")) {
      config =
          Files.writeString(
                  state.resolve("settings.yaml"),
                  "{recorder: {store: recordings}, servers: {mill: {url: '%s', securityMode: None, record: [{events: 'i=2253'}]}}}"
                      .formatted(own.url()))
              .toString();
      try (HostProcess recording = HostProcess.serve(state, "--config", config)) {
        String node =
            recording.ok("FindNodes", "query", "ScrapRate").at("/matches/0/nodeId").asText();
        scrap = new Object[] {"node_id", node, "start_time", "-1h"};
        recording.ok("start_recording", "node_ids", List.of(node), "duration_seconds", 600);
        Thread.sleep(6000);

        assertThat(recording.ok("summarize_history", scrap).get("source").asText())
            .isEqualTo("server");
      }
    }
    try (HostProcess alone = HostProcess.serve(state, "--config", config)) {
      JsonNode summary = alone.ok("summarize_history", scrap);
      JsonNode alarms = alone.ok("summarize_events", "start_time", "-1h");
      bytes = Json.utf8(summary).length + Json.utf8(alarms).length;

      assertThat(summary.get("source").asText()).isEqualTo("recorder");
      assertThat(summary.get("gaps").findValuesAsText("cause")).contains("not_recorded");
      assertThat(alarms.get("source").asText()).isEqualTo("recorder");
      assertThat(alarms.get("standing_count").asInt()).as("%s", alarms).isEqualTo(3);
      assertThat(alarms.at("/rates/known_seconds").asDouble()).isBetween(1.0, 300.0);
    }
  }

  /** The prompt's calls, after the one that finds the nodes. */
  @Test
  void aShiftReport() {
    JsonNode worst = oee().at("/losses/0");
    OffsetDateTime stop = OffsetDateTime.parse(worst.get("longest_start").asText());

    assertThat(stop.toInstant()).isEqualTo(time(truth.get("stop")));
    theTripLeadsItsFlood(ask("summarize_events", "14:00", "22:00", "top", 5));
    assertThat(partsEachHour().get("increase").asInt())
        .isEqualTo(truth.at("/lateShift/parts").asInt());
    assertThat(
            ask(
                    "find_changes",
                    stop.minusHours(1).toLocalTime().toString(),
                    stop.plusMinutes(1).toLocalTime().toString(),
                    "below",
                    LINE)
                .get("changes")
                .findValuesAsText("name"))
        .contains("Motor1.BearingTemp");
  }
}
