package io.github.opcuamcp.recorder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.session.LentSession;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.structured.CallRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRequest;
import org.junit.jupiter.api.Test;

/** What loggers meet in plants. */
class FieldFaultsTest extends RecorderRig {
  private Path store;

  @Override
  RecorderSettings.Builder store() {
    store = folder.resolve("kept");
    return RecorderSettings.inFolder(store);
  }

  @Override
  Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + store.resolve("recordings.db").toUri());
  }

  private long valueReads() {
    return server.requests(ReadRequest.class).stream()
        .filter(
            read ->
                Stream.of(read.getNodesToRead())
                    .anyMatch(item -> item.equals(Requests.value(level))))
        .count();
  }

  @Test
  void anItemThatFallsSilentLeavesAGapAndIsMadeAnew() {
    ToolHarness host = recording(level());
    await(host, LEVEL, "1");
    subscriptions.silenceItems();
    nodes.set(level, AttributeId.Value, 2);
    clock.pass(Duration.ofSeconds(10));
    Eventually.holds(
        () ->
            assertThat(causes(host, LEVEL))
                .as("before the recorder has noticed")
                .endsWith("unconfirmed"));
    eventually(
        () -> assertThat(sql("SELECT count(value) FROM recorded_values")).containsExactly("2"));
    assertThat(values(host, LEVEL)).startsWith("1", "gap", "2");
    JsonNode gap = history(host, LEVEL).at("/gaps/1");
    assertThat(gap.get("cause").asText()).isEqualTo("silent_item");
    assertThat(Instant.parse(gap.get("start").asText()))
        .isCloseTo(
            Instant.parse(history(host, LEVEL).at("/result/0/timestamp").asText()),
            within(1, ChronoUnit.SECONDS));
    assertThat(subscriptions.count()).isOne();
  }

  @Test
  void aQuietItemCostsOneReadInThirtySecondsAndHasNoGap() {
    ToolHarness host = recording(level());
    await(host, LEVEL, "1");
    server.forgetRequests();
    Instant start = clock.instant();
    eventually(() -> assertThat(valueReads()).isEqualTo(3));
    assertThat(Duration.between(start, clock.instant())).isGreaterThan(Duration.ofSeconds(85));
    clock.pass(Duration.ofSeconds(10));
    Eventually.holds(() -> assertThat(causes(host, LEVEL)).containsExactly("not_recorded"));
    Instant end = clock.instant();
    host.close();
    assertThat(Instant.parse(history(offline(), LEVEL).at("/gaps/1/start").asText()))
        .as("it is confirmed up to an orderly end")
        .isAfter(end.minusSeconds(2));
  }

  @Test
  void aSeriesFollowsItsVariableThroughADownload() {
    NodeId oven = nodes.object(NodeIds.ObjectsFolder, "Oven");
    nodes.numbered(oven, 11, "Temperature", NodeIds.Int32, 200);
    nodes.numbered(oven, 12, "Pressure", NodeIds.Int32, 5);
    nodes.numbered(oven, 13, "Flow", NodeIds.Int32, 70);
    ToolHarness host = recording(store().variable("plc", NodeAddress.parse("ns=1;i=11"), FAST, 0));
    host.ok("start_recording", "node_ids", List.of("Oven/Pressure"), "duration_seconds", 600);
    String ended =
        host.ok("start_recording", "node_ids", List.of("Oven/Flow"), "duration_seconds", 600)
            .get("recording_id")
            .asText();
    await(host, "Oven/Flow", "70");
    host.ok("stop_recording", "recording_id", ended);
    await(host, "Oven/Flow", "70", "gap");
    await(host, "ns=1;i=11", "200");
    await(host, "ns=1;i=12", "5");
    nodes.numbered(oven, 14, "Pressure", NodeIds.Int32, 6);
    nodes.numbered(oven, 15, "Flow", NodeIds.Int32, 71);
    subscriptions.silenceItems();
    nodes.numbered(oven, 11, "Speed", NodeIds.Int32, 1400);
    nodes.numbered(oven, 12, "Temperature", NodeIds.Int32, 201);
    nodes.numbered(oven, 13, "Setpoint", NodeIds.Int32, 180);
    server.restart();
    await(host, "Oven/Temperature", "200", "gap", "201");
    await(host, "ns=1;i=12", "200", "gap", "201");
    await(host, "Oven/Pressure", "5", "gap", "6");
    await(host, "ns=1;i=15", "70", "gap");
    for (String other : List.of("ns=1;i=11", "ns=1;i=13")) {
      host.fails(
          "capability_not_supported", "read_opcua_history", "node_id", other, "source", "recorder");
    }
    assertThat(host.ok("list_recordings").get("nodes").findValuesAsText("path"))
        .containsExactly("Oven/Temperature", "Oven/Pressure", "Oven/Flow");
  }

  @Test
  void anIdThatChangesHandsWithoutARestartTakesItsValuesAlong() {
    NodeId oven = nodes.object(NodeIds.ObjectsFolder, "Oven");
    nodes.numbered(oven, 11, "Temperature", NodeIds.Int32, 200);
    ToolHarness host = recording(store().variable("plc", NodeAddress.parse("ns=1;i=11"), FAST, 0));
    await(host, "Oven/Temperature", "200");
    nodes.numbered(oven, 11, "Speed", NodeIds.Int32, 1400);
    nodes.numbered(oven, 12, "Temperature", NodeIds.Int32, 201);
    eventually(
        () ->
            assertThat(values(host, "Oven/Temperature"))
                .endsWith("gap", "201")
                .doesNotContain("1400"));
    assertThat(causes(host, "Oven/Temperature")).contains("node_changed");
    assertThat(sql("SELECT count(*) FROM recorded_values WHERE value = 1400")).containsExactly("0");
  }

  @Test
  void aRenamedVariableIsRecordedUnderItsNewName() {
    nodes.numbered(NodeIds.ObjectsFolder, 11, "Old", NodeIds.Int32, 1);
    ToolHarness host = recording(store().variable("plc", NodeAddress.parse("ns=1;i=11"), FAST, 0));
    await(host, "Old", "1");
    subscriptions.silenceItems();
    nodes.numbered(NodeIds.ObjectsFolder, 11, "New", NodeIds.Int32, 2);
    server.restart();
    Eventually.holds(() -> assertThat(values(host, "ns=1;i=11")).containsExactly("2"));
    assertThat(values(host, "Old")).containsExactly("1", "gap");
    Eventually.holds(
        () ->
            assertThat(problems(host))
                .singleElement()
                .asString()
                .contains("/Old is not recorded", "now names /New"));
  }

  @Test
  void anItemThatReportsAnUnknownNodeIsLookedForAgain() {
    ToolHarness host = recording(level());
    await(host, LEVEL, "1");
    nodes.set(level, AttributeId.Value, new DataValue(StatusCodes.Bad_NodeIdUnknown));
    await(host, LEVEL, "1", "gap");
    subscriptions.silenceItems();
    nodes.set(level, AttributeId.Value, 2);
    eventually(() -> assertThat(values(host, LEVEL)).containsExactly("1", "gap", "2"));
  }

  @Test
  void aPathThatLeadsNowhereOrToTwoNodesIsReportedAndTheRestGoesOn() {
    nodes.numbered(NodeIds.ObjectsFolder, 11, "Twin", NodeIds.Int32, 1);
    nodes.numbered(NodeIds.ObjectsFolder, 12, "Twin", NodeIds.Int32, 2);
    NodeId empty = nodes.object(NodeIds.ObjectsFolder, "Empty");
    RecorderSettings.Builder settings =
        level()
            .below("plc", NodeAddress.of(empty), "*", FAST, 0)
            .variable("plc", NodeAddress.of(empty), FAST, 0);
    Stream.of("/Twin", "/Nowhere", "nsu=urn:none;i=1", "ns=1;i=11", "ns=1;i=12")
        .forEach(node -> settings.variable("plc", NodeAddress.parse(node), FAST, 0));
    ToolHarness host = recording(settings);
    await(host, LEVEL, "1");
    await(host, "ns=1;i=11", "1");
    await(host, "ns=1;i=12", "2");
    Eventually.holds(
        () ->
            assertThat(String.join("\n", problems(host)))
                .contains(
                    "/Twin is not recorded",
                    "must lead to one node",
                    "/Nowhere is not recorded",
                    "no such namespace",
                    "it is no variable",
                    "No variable below"));
    assertThat(health(host).problems()).hasSize(5);
    assertThat(gauge(host, "recorder_server_problems")).isEqualTo(5);
    host.fails("invalid_argument", "read_opcua_history", "node_id", "Twin", "source", "recorder");
  }

  @Test
  void aTreeIsLookedAtAgainAndFallsBackToMembers() {
    NodeId line = nodes.object(NodeIds.ObjectsFolder, "Line");
    NodeId event =
        nodes.variable(
            line, "Event", NodeIds.Structure, new DataValue(StatusCodes.Bad_AttributeIdInvalid));
    nodes.variable(event, "Count", NodeIds.Int32, 4);
    nodes.variable(
        line, "Film", NodeIds.ByteString, new DataValue(StatusCodes.Bad_ResponseTooLarge));
    NodeId shy =
        nodes.variable(
            line, "Shy", NodeIds.Int32, new DataValue(StatusCodes.Bad_AttributeIdInvalid));
    nodes.variable(shy, "Part", NodeIds.Int32, 6);
    ToolHarness host = recording(store().below("plc", NodeAddress.of(line), "*", FAST, 0));
    await(host, "Line/Event/Count", "4");
    await(host, "Line/Shy/Part", "6");
    Eventually.holds(
        () -> assertThat(problems(host)).singleElement().asString().contains("Film", "too large"));
    nodes.remove(new NodeId(1, "Line.Film"));
    eventually(() -> assertThat(problems(host)).isEmpty());
    nodes.variable(line, "Late", NodeIds.Int32, 5);
    eventually(() -> assertThat(values(host, "Line/Late")).startsWith("5"));
  }

  @Test
  void anOverloadIsAGap() {
    ToolHarness host = recording(level());
    await(host, LEVEL, "1");
    set(level, 2, StatusCodes.Good_Overload, clock.instant());
    await(host, LEVEL, "1", "gap", "2", "gap");
    Eventually.holds(
        () -> assertThat(problems(host)).singleElement().asString().contains("overloaded"));
    set(level, 3, 0, clock.instant());
    await(host, LEVEL, "2", "gap", "3");
    assertThat(causes(host, LEVEL)).containsExactly("not_recorded", "overload", "overload");
  }

  @Test
  void aDeadbandKeepsChangesBackAndIsNoSilence() {
    NodeId flow = nodes.variable(NodeIds.ObjectsFolder, "Flow", NodeIds.Double, 50.0);
    ToolHarness host = recording(store().variable("plc", NodeAddress.of(flow), FAST, 5));
    await(host, "Flow", "50.0");
    nodes.set(flow, AttributeId.Value, 54.9);
    Instant start = clock.instant();
    eventually(() -> assertThat(clock.instant()).isAfter(start.plusSeconds(45)));
    Eventually.holds(() -> assertThat(values(host, "Flow")).containsExactly("50.0"));
    nodes.set(flow, AttributeId.Value, 56.0);
    await(host, "Flow", "50.0", "56.0");
    assertThat(host.ok("list_recordings").at("/nodes/0/deadband").asDouble()).isEqualTo(5);
  }

  private Map<String, Object> alarm(int number, boolean active) {
    return Map.of(
        "EventId",
        ByteString.of((number + " " + active).getBytes(UTF_8)),
        "Time",
        new DateTime(clock.instant()),
        "Message",
        LocalizedText.english("Alarm " + number),
        "",
        new NodeId(1, "Alarm" + number),
        "Retain",
        active,
        "ActiveState/Id",
        active);
  }

  private JsonNode alarms(ToolHarness host) {
    return host.ok(
        "summarize_events", "start_time", begun.minusSeconds(5).toString(), "source", "recorder");
  }

  private void awaitStanding(ToolHarness host, int count, boolean complete) {
    eventually(
        () -> {
          JsonNode reply = alarms(host);
          assertThat(reply.get("standing_count").asInt()).isEqualTo(count);
          assertThat(reply.get("standing_complete").asBoolean()).isEqualTo(complete);
        });
  }

  private RecorderSettings.Builder events() {
    return level().events("plc", NodeAddress.of(NodeIds.Server));
  }

  @Test
  void standingAlarmsAreKnownAfterEveryGapAndClockStep() {
    IntStream.range(0, 1100)
        .forEach(number -> subscriptions.retain(NodeIds.Server, alarm(number, true)));
    ToolHarness host = recording(events());
    awaitStanding(host, 1100, true);
    assertThat(server.requests(CallRequest.class)).hasSize(1);
    server.restart();
    eventually(
        () ->
            assertThat(alarms(host).get("gaps").findValuesAsText("cause"))
                .contains("connection_lost"));
    awaitStanding(host, 1100, true);
    clock.beOffBy(Duration.ofHours(1));
    eventually(
        () ->
            assertThat(alarms(host).get("gaps").findValuesAsText("cause")).contains("clock_step"));
    awaitStanding(host, 1100, true);
    subscriptions.retain(NodeIds.Server, alarm(2000, true));
    subscriptions.fire(NodeIds.Server, Map.of("EventType", NodeIds.RefreshRequiredEventType));
    awaitStanding(host, 1101, true);
    assertThat(alarms(host).get("activations").asInt()).isEqualTo(1101);
  }

  @Test
  void aQueueThatIsShorterThanTheListGivesAPartialOneAndNoLoop() {
    subscriptions.revise(0, 50);
    IntStream.range(0, 80)
        .forEach(number -> subscriptions.retain(NodeIds.Server, alarm(number, true)));
    ToolHarness host = recording(events());
    eventually(
        () ->
            assertThat(problems(host))
                .singleElement()
                .asString()
                .contains("Not all standing alarms", "49"));
    awaitStanding(host, 49, false);
    Instant start = clock.instant();
    eventually(() -> assertThat(clock.instant()).isAfter(start.plusSeconds(20)));
    assertThat(server.requests(CallRequest.class)).hasSize(1);
  }

  @Test
  void aRefreshThatFailsIsAProblem() {
    server.on(
        CallRequest.class,
        request -> {
          throw FakeServer.fault(StatusCodes.Bad_ServiceUnsupported);
        });
    ToolHarness host = recording(events());
    Eventually.holds(
        () ->
            assertThat(problems(host))
                .singleElement()
                .asString()
                .contains("standing alarms", "BadServiceUnsupported"));
    awaitStanding(host, 0, false);
  }

  @Test
  void aFullDiskShowsEverywhereAndLeavesAGap() {
    ToolHarness host = recording(level());
    await(host, LEVEL, "1");
    // SQLite gives the same text when the system refuses a write.
    sql(
        "CREATE TRIGGER full_disk BEFORE INSERT ON recorder_sample BEGIN SELECT RAISE(FAIL, '[SQLITE_FULL] database or disk is full'); END");
    nodes.set(level, AttributeId.Value, 2);
    Eventually.holds(
        () ->
            assertThat(health(host).problems())
                .anyMatch(problem -> problem.contains("is on a full disk")));
    clock.pass(Duration.ofSeconds(20));
    assertThat(gauge(host, "recorder_lag_seconds")).isGreaterThan(19);
    assertThat(gauge(host, "recorder_gaps_total")).isOne();
    assertThat(gauge(host, "recorder_problems")).isOne();
    assertThat(host.ok("list_recordings").get("problems").toString()).contains("full disk");
    sql("DROP TRIGGER full_disk");
    await(host, LEVEL, "1", "gap", "2");
    assertThat(causes(host, LEVEL)).endsWith("disk_full");
    Eventually.holds(() -> assertThat(health(host).problems()).isEmpty());
    assertThat(gauge(host, "recorder_lag_seconds")).isLessThan(10);
  }

  @Test
  void anotherServerIsRecordedOnceTheOperatorAcceptsIt() {
    try (ToolHarness first = recording(level())) {
      await(first, LEVEL, "1");
    }
    sql(
        "UPDATE recorder_server SET origin = replace(origin, '\"applicationUri\":\"urn:fake', '\"applicationUri\":\"urn:old')");
    ToolHarness host = recording(level());
    Eventually.holds(
        () ->
            assertThat(problems(host))
                .singleElement()
                .asString()
                .contains("urn:old", "store accept"));
    assertThat(command("accept", store.toString(), "other"))
        .startsWith("2 The store has no server");
    assertThat(command("accept", store.toString(), "PLC")).startsWith("0 ");
    await(host, LEVEL, "1", "gap", "1");
  }

  @Test
  void theOperatorLowersTheLimitsAndStopsAnyonesRecording() {
    ToolHarness host = recording(store());
    String id =
        host.as("ann")
            .ok("start_recording", "node_ids", List.of(LEVEL), "duration_seconds", 600)
            .get("recording_id")
            .asText();
    assertThat(host.ok("stop_recording", "recording_id", id).get("stopped").asBoolean()).isTrue();
    assertThat(host.ok("stop_recording", "recording_id", id).get("stopped").asBoolean()).isFalse();
    assertThat(command("limit", store.toString(), "keep=7d", "maxBytes=2GB"))
        .startsWith("0 ")
        .contains("now has keep 7d and maxBytes 2GB");
    assertThat(command("limit", store.toString(), "days=7")).startsWith("2 days=7 is neither");
    assertThat(command("limit")).startsWith("2 The command is incomplete");
    assertThat(command("limit", folder.resolve("none").toString(), "keep=1d"))
        .startsWith("2 There is no store");
    assertThat(host.ok("list_recordings").get("keep").asText()).isEqualTo("7d");
  }

  @Test
  void aRecorderThatCannotConnectOrDoesNotRunSaysSo() {
    ToolHarness idle = host(level(), server.lend("plc"));
    assertThat(problems(idle))
        .containsExactly("No process records it now. Run `opcua-mcp record`.");
    ToolHarness host =
        host(
            level(),
            LentSession.of(
                    "plc",
                    FakeServer.URL,
                    () -> {
                      throw new ToolException(ErrorKind.ENDPOINT_OFFLINE, "It is off.");
                    })
                .grantedTo(caller -> true));
    host.tools().start();
    ToolHarness waiting = host(level(), server.lend("plc"));
    Eventually.holds(
        () -> assertThat(problems(idle)).containsExactly("Nothing is recorded now. It is off."));
    waiting.tools().start();
    for (ToolHarness each : List.of(host, waiting)) {
      Eventually.holds(
          () ->
              assertThat(health(each).problems())
                  .containsExactly("plc: Nothing is recorded now. It is off."));
    }
  }

  @Test
  void aNamesakeThatTakesTheIdOnlineIsNotRecordedAsTheSame() {
    NodeId first = nodes.object(NodeIds.ObjectsFolder, "P1");
    NodeId speed = nodes.numbered(first, 11, "Speed", NodeIds.Int32, 1000);
    ToolHarness host = recording(store().variable("plc", NodeAddress.parse("ns=1;i=11"), FAST, 0));
    await(host, "P1/Speed", "1000");
    nodes.set(first, AttributeId.BrowseName, new QualifiedName(1, "P2"));
    nodes.set(speed, AttributeId.Value, 5);
    eventually(() -> assertThat(causes(host, "P1/Speed")).contains("node_changed"));
    assertThat(values(host, "P1/Speed")).doesNotContain("5");
  }

  @Test
  void autoTakesTheRecordingAndItsContinuationStaysThere() {
    ToolHarness host = recording(level());
    await(host, LEVEL, "1");
    nodes.set(level, AttributeId.Value, 2);
    await(host, LEVEL, "1", "2");
    JsonNode page =
        host.ok(
            "read_opcua_history",
            "node_id",
            LEVEL,
            "start_time",
            begun.minusSeconds(5).toString(),
            "end_time",
            clock.instant().plusSeconds(5).toString(),
            "num_values",
            1);
    assertThat(page.get("source").asText()).isEqualTo("recorder");
    assertThat(page.at("/completeness/continuation/source").asText()).isEqualTo("recorder");
  }
}
