package io.github.opcuamcp.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.audit.AuditRecord;
import io.github.opcuamcp.core.json.Times;
import io.github.opcuamcp.core.service.BackgroundService;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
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
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UByte;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.ULong;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UShort;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.junit.jupiter.api.Test;

/** What must hold on either store, as the tools show it. */
abstract class RecordingCases extends RecorderRig {
  /** Puts the sample of version 1 in the store's place. It is never written again. */
  abstract void restoreSample() throws IOException, SQLException;

  @Test
  void valuesReadTheSameWhileTheServerIsOff() {
    NodeId line = nodes.object(NodeIds.ObjectsFolder, "Line");
    NodeId point = nodes.structure("Point", "X", NodeIds.Int32, "Y", NodeIds.Byte);
    List<NodeId> all =
        List.of(
            nodes.variable(line, "Point", point, FakeAddressSpace.body(point, "0700000009")),
            nodes.variable(line, "Big", NodeIds.UInt64, ULong.MAX),
            nodes.variable(line, "Odd", NodeIds.Int64, (1L << 53) + 1),
            nodes.variable(line, "Float", NodeIds.Float, 0.1f),
            nodes.variable(line, "NaN", NodeIds.Double, Double.NaN),
            nodes.variable(line, "Zero", NodeIds.Double, -0.0),
            nodes.variable(line, "Text", NodeIds.String, "Öl'); DROP TABLE x; \0 \"😀"),
            nodes.variable(line, "Array", NodeIds.Int16, new Short[] {1, -2}),
            nodes.variable(line, "When", NodeIds.DateTime, new DateTime(begun)),
            nodes.variable(line, "Which", NodeIds.NodeId, level),
            nodes.variable(line, "Mode", NodeIds.Byte, UByte.valueOf(1)));
    nodes.property(all.get(3), "EngineeringUnits", "bar");
    nodes.property(
        all.get(10),
        "EnumStrings",
        new LocalizedText[] {LocalizedText.english("Off"), LocalizedText.english("Auto")});
    ToolHarness host =
        recording(
            store()
                .below("plc", NodeAddress.of(line), "*", FAST, 0)
                .variable("plc", NodeAddress.parse("ns=1;s=Missing"), FAST, 0));
    Eventually.holds(
        () ->
            assertThat(host.ok("list_recordings").at("/servers/0/items").asInt())
                .isEqualTo(all.size()));
    Eventually.holds(
        () ->
            assertThat(host.ok("list_recordings").at("/servers/0/problems/0").asText())
                .contains("Missing", "BadNodeIdUnknown"));
    host.close();

    ToolHarness reader = offline();
    List<JsonNode> replies =
        all.stream().map(node -> history(reader, node.toParseableString())).toList();
    assertThat(replies)
        .map(reply -> reply.at("/result/0/value").toString())
        .containsExactly(
            "{\"X\":7,\"Y\":9}",
            "\"18446744073709551615\"",
            "\"9007199254740993\"",
            "0.1",
            "\"NaN\"",
            "-0.0",
            "\"Öl'); DROP TABLE x; \\u0000 \\\"😀\"",
            "[1,-2]",
            "\"" + Times.text(new DateTime(begun).getJavaInstant()) + "\"",
            "\"ns=1;s=Level\"",
            "1");
    assertThat(replies.get(3).get("unit").asText()).isEqualTo("bar");
    assertThat(replies.get(10).at("/result/0/label").asText()).isEqualTo("Auto");
    assertThat(replies.get(0).get("gaps").findValuesAsText("cause"))
        .containsExactly("not_recorded", "recorder_stopped");
    assertThat(sql("SELECT text FROM recorded_values WHERE name = 'Point' AND gap IS NULL"))
        .containsExactly("{\"X\":7,\"Y\":9}");
    assertThat(
            sql(
                "SELECT count(text) FROM recorded_values WHERE name = 'Text' AND receive_time IS NOT NULL"))
        .containsExactly("1");
    assertThat(
            sql(
                "SELECT count(*) FROM recorded_gaps WHERE cause = 'recorder_stopped' AND end_time IS NULL"))
        .containsExactly("11");

    assertThat(reader.as("stranger").ok("list_recordings").get("nodes")).isEmpty();
    assertThat(
            reader
                .as("stranger")
                .call(
                    "read_opcua_history",
                    ToolHarness.arguments(
                        "node_id",
                        all.get(1).toParseableString(),
                        "source",
                        "recorder",
                        "session_name",
                        "plc"))
                .json()
                .get("error")
                .asBoolean())
        .isTrue();
  }

  @Test
  void everyLossLeavesAGapWithItsCause() {
    ToolHarness host = recording(level());
    await(host, LEVEL, "1");
    Instant time = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    set(level, 2, 0, time);
    set(level, 3, StatusCodes.Uncertain_SensorNotAccurate, time);
    set(level, 4, 0, time.minusSeconds(3600));
    set(level, 5, 0x0480, Instant.now());
    await(host, LEVEL, "1", "2", "3", "4", "gap", "5");
    JsonNode samples = history(host, LEVEL).get("result");
    assertThat(Instant.parse(samples.at("/1/timestamp").asText())).isEqualTo(time);
    assertThat(samples.at("/2/status").asText()).isEqualTo("UncertainSensorNotAccurate");
    assertThat(
            sql("SELECT value FROM recorded_values WHERE source_time < time ORDER BY source_time")
                .get(0))
        .startsWith("4");

    // The only change is in the lost message, and the next one is a repeat that a real server would
    // not send.
    subscriptions.loseNextMessage();
    nodes.set(level, AttributeId.Value, 6);
    Eventually.holds(
        () -> {
          nodes.set(level, AttributeId.Value, 6);
          assertThat(causes(host, LEVEL)).contains("lost_message");
        });
    await(host, LEVEL, "6");

    server.namespaces("urn:new", FakeServer.NAMESPACE);
    nodes.remove(level);
    nodes.reference(
        NodeIds.ObjectsFolder,
        NodeIds.HasComponent,
        nodes.set(
            nodes.node(new NodeId(2, "Level"), NodeClass.Variable, new QualifiedName(2, "Level")),
            AttributeId.Value,
            7));
    server.restart();
    await(host, LEVEL, "6", "gap", "7");
    assertThat(causes(host, "ns=2;s=Level"))
        .containsExactly("not_recorded", "queue_overflow", "lost_message", "connection_lost");
  }

  @Test
  void aWaitingHostTakesOverAndEventsAreKeptOnce() {
    subscriptions.retain(
        NodeIds.Server,
        Map.of(
            "EventId",
            ByteString.of(new byte[] {1}),
            "Time",
            new DateTime(begun),
            "Message",
            LocalizedText.english("Hot"),
            "Severity",
            UShort.valueOf(700),
            "SourceNode",
            level));
    RecorderSettings.Builder settings = level().events("plc", NodeAddress.of(NodeIds.Server));
    ToolHarness first = recording(settings);
    await(first, LEVEL, "1");
    ToolHarness second = recording(settings);
    Eventually.holds(() -> assertThat(sql("SELECT id FROM recorder_process")).hasSize(2));
    Eventually.holds(
        () -> assertThat(subscriptions.count()).as("one for values, one for events").isEqualTo(2));
    first.close();
    await(second, LEVEL, "1", "gap", "1");
    subscriptions.fire(
        NodeIds.Server, Map.of("Time", DateTime.now(), "Message", LocalizedText.english("Cool")));
    Eventually.holds(
        () -> {
          JsonNode reply =
              second.ok("read_event_history", "node_id", "i=2253", "source", "recorder");
          assertThat(reply.get("result").findValuesAsText("message"))
              .containsExactly("Hot", "Cool");
          assertThat(reply.get("gaps").findValuesAsText("cause"))
              .containsExactly("not_recorded", "recorder_stopped");
        });
    assertThat(sql("SELECT message FROM recorded_events WHERE severity = 700"))
        .containsExactly("Hot");
  }

  @Test
  void aToolsRecordingIsStoredOwnedAuditedAndBounded() {
    nodes.variable(NodeIds.ObjectsFolder, "Flow", NodeIds.Int32, 8);
    ToolHarness ann = host(store().maxItems("plc", 1), server.lend("plc")).as("ann");
    ann.fails(
        "invalid_argument",
        "start_recording",
        "node_ids",
        List.of("ns=1;s=Missing"),
        "duration_seconds",
        60);
    ann.fails(
        "invalid_argument",
        "start_recording",
        "node_ids",
        List.of(LEVEL),
        "duration_seconds",
        604_801);
    ann.fails(
        "invalid_argument",
        "start_recording",
        "node_ids",
        List.of(LEVEL),
        "duration_seconds",
        60,
        "sampling_ms",
        99);
    JsonNode started =
        ann.ok(
            "start_recording",
            "node_ids",
            List.of(LEVEL, "ns=1;s=Missing"),
            "duration_seconds",
            600);
    assertThat(
            started.get("recording").asBoolean()
                || started.get("continues_after_host_ends").asBoolean())
        .isFalse();
    assertThat(started.at("/problems/0").asText()).contains("Missing");
    ann.fails(
        "limit_exceeded",
        "start_recording",
        "node_ids",
        List.of("ns=1;s=Flow"),
        "duration_seconds",
        60);

    ToolHarness host = recording(store());
    await(host, LEVEL, "1");
    JsonNode again = ann.ok("start_recording", "node_ids", List.of(LEVEL), "duration_seconds", 3);
    assertThat(
            again.get("recording").asBoolean()
                && again.get("continues_after_host_ends").asBoolean())
        .isTrue();
    String id = started.get("recording_id").asText();
    ann.as("bob").fails("denied", "stop_recording", "recording_id", id);
    assertThat(ann.ok("stop_recording", "recording_id", id).get("stopped").asBoolean()).isTrue();

    await(host, LEVEL, "1", "gap", "1", "gap");
    assertThat(causes(host, LEVEL)).endsWith("recording_ended");
    Eventually.holds(() -> assertThat(subscriptions.count()).isZero());
    assertThat(audit)
        .filteredOn(record -> record.stage() == AuditRecord.Stage.INTENT)
        .map(record -> record.access().tool())
        .as("the one that went past a limit was tried too")
        .containsExactly("start_recording", "start_recording", "start_recording", "stop_recording");
  }

  @Test
  void aNewUnitOrLabelIsNotPassedOffAsThatOfOlderValues() {
    NodeId unit = nodes.property(level, "EngineeringUnits", "psi");
    NodeId names =
        nodes.property(
            level,
            "EnumStrings",
            new LocalizedText[] {LocalizedText.english("Off"), LocalizedText.english("Manual")});
    try (ToolHarness first = recording(level())) {
      await(first, LEVEL, "1");
    }
    nodes.set(unit, AttributeId.Value, "bar");
    nodes.set(
        names,
        AttributeId.Value,
        new LocalizedText[] {LocalizedText.english("Off"), LocalizedText.english("Auto")});
    ToolHarness host = recording(level());
    await(host, LEVEL, "1", "gap", "1");
    nodes.set(unit, AttributeId.Value, new DataValue(StatusCodes.Bad_WaitingForInitialData));
    server.restart();
    await(host, LEVEL, "1", "gap", "1", "gap", "1");

    JsonNode reply = history(host, LEVEL);
    assertThat(reply.get("unit").asText()).matches("bar \\(psi before 20\\S+Z\\)");
    assertThat(reply.get("result").findValuesAsText("label"))
        .as("each as it was named at its time")
        .containsExactly("Manual", "Auto", "Auto");
    assertThat(sql("SELECT DISTINCT unit FROM recorded_values"))
        .containsExactly(reply.get("unit").asText());
  }

  @Test
  void aChatsHostGivesWayToTheServiceAndItsNewerSettings() {
    NodeId line = nodes.object(NodeIds.ObjectsFolder, "Line");
    nodes.variable(line, "Flow", NodeIds.Int32, 8);
    NodeId alarm = nodes.object(line, "TooHot");
    nodes.property(alarm, "Retain", true);
    nodes.variable(alarm, "ActiveState", NodeIds.Boolean, true);
    ToolHarness chat = recording(level());
    await(chat, LEVEL, "1");
    ToolHarness service =
        host(level().below("plc", NodeAddress.of(line), "*", FAST, 0), server.lend("plc"));
    service.tools().services().forEach(BackgroundService::unattended);
    service.tools().start();

    // The mock has one session at a time, so only the service may ask it from here on.
    Eventually.holds(
        () -> {
          JsonNode list = chat.ok("list_recordings");
          assertThat(list.at("/servers/0/recorded_by").asText()).isEqualTo("record");
          assertThat(list.get("nodes").findValuesAsText("name"))
              .containsExactlyInAnyOrder("Level", "Flow");
        });
    await(service, LEVEL, "1", "gap", "1");
  }

  @Test
  void aWaitingRecordersLongerKeepCountsAtOnce() {
    ToolHarness holder = recording(level());
    await(holder, LEVEL, "1");
    recording(level().keep(Duration.ofDays(365)));
    Eventually.holds(
        () -> assertThat(holder.ok("list_recordings").get("keep").asText()).isEqualTo("365d"));
  }

  private static JsonNode ofSample(ToolHarness host, String tool, String node) {
    return host.ok(
        tool,
        "node_id",
        node,
        "source",
        "recorder",
        "start_time",
        "2025-06-02T06:00:00Z",
        "end_time",
        "2025-06-02T06:05:00Z");
  }

  @Test
  void aStoreOfVersion1IsReadAndRecordedOn() throws IOException, SQLException {
    restoreSample();
    ToolHarness reader = offline();
    JsonNode air = ofSample(reader, "read_opcua_history", "ns=1;s=Line.Air");
    assertThat(air.get("result"))
        .map(sample -> sample.get("value") + " " + sample.get("status").asText())
        .containsExactly(
            "6.1 Good",
            "4.2 Good",
            "4.3 UncertainSensorNotAccurate",
            "6.0 Good",
            "null BadNoData",
            "6.0 Good",
            "null BadNoData");
    assertThat(air.get("unit").asText()).isEqualTo("bar");
    assertThat(air.get("gaps").findValuesAsText("cause"))
        .containsExactly("not_recorded", "connection_lost", "recorder_stopped");
    assertThat(
            ofSample(reader, "read_opcua_history", "ns=1;s=Line.Mode")
                .get("result")
                .findValuesAsText("label"))
        .startsWith("Auto", "Off");
    assertThat(ofSample(reader, "read_opcua_history", LEVEL).get("unit").asText())
        .startsWith("mm (cm before 2025-06-02T06:00:");
    assertThat(List.of("Point", "Big", "Lot"))
        .map(
            name ->
                ofSample(reader, "read_opcua_history", "ns=1;s=Line." + name)
                    .at("/result/0/value")
                    .toString())
        .containsExactly("{\"X\":7,\"Y\":9}", "\"18446744073709551615\"", "\"Öl 7\"");
    assertThat(ofSample(reader, "read_event_history", "i=2253").get("result"))
        .map(
            event ->
                event.get("message").asText()
                    + " "
                    + event.get("severity")
                    + " "
                    + event.get("source_node").asText())
        .containsExactly("Air low 700 ns=1;s=Line.Air");
    JsonNode list = reader.ok("list_recordings");
    assertThat(list.get("keep").asText()).isEqualTo("36500d");
    assertThat(list.at("/recordings/0/sampling_ms").asInt()).isEqualTo(100);

    ToolHarness host = recording(level());
    await(host, LEVEL, "1");
    assertThat(sql("SELECT count(value) FROM recorded_values WHERE name = 'Level'"))
        .containsExactly("3");
  }

  private List<List<String>> views() {
    return Stream.of("recorded_values", "recorded_events", "recorded_gaps")
        .map(
            view -> {
              try (Connection connection = connect();
                  Statement statement = connection.createStatement();
                  ResultSet rows = statement.executeQuery("SELECT * FROM " + view)) {
                List<String> lines = new ArrayList<>();
                while (rows.next()) {
                  var line = new StringJoiner("|");
                  for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    line.add(rows.getMetaData().getColumnName(i) + "=" + rows.getString(i));
                  }
                  lines.add(line.toString());
                }
                return lines.stream().sorted().toList();
              } catch (SQLException e) {
                throw new AssertionError(e);
              }
            })
        .toList();
  }

  /** Makes the next upgrade fail halfway, and gives what ends that. */
  abstract Runnable obstructUpgrade();

  @Test
  void anInterruptedUpgradeLosesNothingAndTheViewsStayAsTheyWere()
      throws IOException, SQLException {
    restoreSample();
    List<List<String>> before = views();
    assertThat(before).noneMatch(List::isEmpty);
    Runnable free = obstructUpgrade();
    offline().fails("io", "list_recordings");
    free.run();
    assertThat(offline().ok("list_recordings").get("total_nodes").asInt()).isEqualTo(7);
    assertThat(sql("SELECT version FROM recorder_store")).containsExactly("2");
    assertThat(views()).isEqualTo(before);
  }

  @Test
  void aRecorderOfVersion1IsNotUpgradedOutOfItsStore() throws IOException, SQLException {
    restoreSample();
    try (AutoCloseable old = holdAsVersion1()) {
      assertThat(offline().fails("io", "list_recordings").get("message").asText())
          .contains("a recorder of that release is writing");
    } catch (Exception e) {
      throw new AssertionError(e);
    }
    assertThat(sql("SELECT version FROM recorder_store")).containsExactly("1");
  }

  /** Takes the lock that a running recorder has. */
  abstract AutoCloseable holdAsVersion1() throws SQLException;

  @Test
  void aClockThatLeapsAheadAndComesBackLosesAndMisplacesNothing() {
    ToolHarness host = recording(level().keep(Duration.ofDays(1)));
    await(host, LEVEL, "1");
    clock.beOffBy(Duration.ofDays(40));
    await(host, LEVEL, "1", "gap", "1");
    nodes.set(level, AttributeId.Value, 2);
    await(host, LEVEL, "1", "gap", "1", "2");
    Eventually.holds(
        () ->
            assertThat(sql("SELECT count(marks) FROM recorder_store"))
                .as("the limits were applied")
                .containsExactly("1"));
    clock.beOffBy(Duration.ZERO);
    await(host, LEVEL, "1", "gap", "1", "2", "gap", "2");
    nodes.set(level, AttributeId.Value, 3);
    await(host, LEVEL, "1", "gap", "1", "2", "gap", "2", "3");
    assertThat(causes(host, LEVEL)).containsExactly("not_recorded", "clock_step", "clock_step");
    assertThat(sql("SELECT max(ticks) FROM recorded_values"))
        .singleElement()
        .satisfies(
            last ->
                assertThat(Ticks.instant(Long.parseLong(last)))
                    .isBefore(clock.instant().plusSeconds(1)));
    assertThat(sql("SELECT count(end_time) FROM recorded_gaps")).containsExactly("2");
    assertThat(host.ok("list_recordings").at("/nodes/0/gaps").findValues("end")).hasSize(2);
  }

  @Test
  void aStoreThatIsRestoredUnderTheRecorderGoesOn() {
    ToolHarness host = recording(level());
    await(host, LEVEL, "1");
    sql("DELETE FROM recorder_series");
    sql("DELETE FROM recorder_process");
    nodes.set(level, AttributeId.Value, 2);
    await(host, LEVEL, "2");
  }

  @Test
  void anArrayIsStoredOnceAndALargeValueMarksOnlyItself() {
    NodeId line = nodes.object(NodeIds.ObjectsFolder, "Line");
    Double[] wave = new Random(1).doubles(1024).boxed().toArray(Double[]::new);
    nodes.variable(line, "Wave", NodeIds.Double, wave);
    nodes.variable(line, "Flags", NodeIds.Boolean, new Boolean[] {true, false});
    nodes.variable(line, "Words", NodeIds.String, new String[] {"a", "b"});
    NodeId image =
        nodes.variable(line, "Image", NodeIds.ByteString, ByteString.of(new byte[] {1, 2, 3}));
    ToolHarness host = recording(level().below("plc", NodeAddress.parse("/Line"), "*", FAST, 0));
    Eventually.holds(
        () ->
            assertThat(history(host, "Line/Wave").at("/result/0/value"))
                .map(JsonNode::asDouble)
                .containsExactly(wave));
    await(host, "Line/Flags", "[true,false]");
    await(host, "Line/Words", "[\"a\",\"b\"]");
    await(host, "Line/Image", "\"AQID\"");
    assertThat(Integer.parseInt(sql("SELECT max(length(extra)) FROM recorder_sample").get(0)))
        .isLessThan(20_500);
    assertThat(sql("SELECT text FROM recorded_values WHERE name = 'Wave'").get(0))
        .contains(wave[1023].toString());
    nodes.set(image, AttributeId.Value, ByteString.of(new byte[2_200_000]));
    nodes.set(level, AttributeId.Value, 2);
    await(host, LEVEL, "1", "2");
    assertThat(causes(host, "Line/Image")).endsWith("value_too_large");
    Eventually.holds(() -> assertThat(problems(host)).singleElement().asString().contains("Image"));
  }

  @Test
  void aLaterVersionIsLeftAlone() {
    try (ToolHarness first = recording(level())) {
      await(first, LEVEL, "1");
    }
    sql("UPDATE recorder_store SET version = 3");
    ToolHarness host = recording(level());
    assertThat(host.fails("io", "list_recordings").get("message").asText())
        .contains("has version 3");
    Eventually.holds(
        () ->
            assertThat(host.tools().services().get(0).health().problems())
                .singleElement()
                .asString()
                .contains("has version 3"));
    assertThat(sql("SELECT count(*) FROM recorder_sample")).containsExactly("2");
  }
}
