package io.github.opcuamcp.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.LabServer;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/**
 * The packaged jar against the habits that people meet who log and trend. A test has its habit's
 * name.
 */
@Tag("interop")
class LoggingHabitsIT {
  @TempDir Path state;
  HabitRig rig;

  @BeforeEach
  void startTheServer(TestInfo test) {
    String name = test.getTestMethod().orElseThrow().getName();
    rig = name.contains("_") ? new HabitRig(name, state) : null;
  }

  @AfterEach
  void stop() {
    if (rig != null) {
      rig.close();
    }
  }

  @Test
  void everyHabitHasItsTest() {
    assertThat(
            Stream.of(HabitsIT.class, getClass())
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .map(Method::getName))
        .containsAll(LabServer.habits("habits_logging.py"));
  }

  private String recordCounter() {
    String counter = rig.server.node("counter");
    rig.record("{node: " + rig.id("counter") + "}");
    rig.awaitMore(counter, 2);
    return counter;
  }

  private void requireGapAtTheIncident(String cause) {
    String counter = recordCounter();
    rig.server.incident();
    Eventually.within(
        Duration.ofSeconds(60), () -> assertThat(rig.causes(counter)).contains(cause));
    rig.requireCounting(counter);
  }

  private void requireNoGap() {
    String counter = recordCounter();
    rig.requireCounting(counter);
    assertThat(rig.causes(counter)).containsExactly("not_recorded");
  }

  private String node(String role) {
    return rig.server.node(role);
  }

  @Test
  void ids_shift_after_download() {
    String oven =
        rig.plain()
            .ok("ReadNode", "nodeId", "Line/Oven")
            .get("portableNodeId")
            .asText()
            .replace("s=Oven", "i=");
    rig.host.close();
    HostProcess host =
        rig.record(
            "{node: \"" + oven + "11\"}, {node: Line/Oven/Pressure}",
            "write: [{node: \"" + oven + "13\", min: 0, max: 250}]");
    rig.awaitMore("Line/Oven/Temperature", 2);
    rig.server.incident();
    Eventually.holds(
        () -> assertThat(rig.causes("Line/Oven/Temperature")).contains("connection_lost"));
    for (String tag : List.of("Temperature", "Pressure")) {
      rig.awaitMore("Line/Oven/" + tag, 4);
    }
    assertThat(rig.values("Line/Oven/Temperature")).allMatch(value -> value >= 200 && value < 201);
    assertThat(rig.values(oven + "13")).allMatch(value -> value >= 5 && value < 6);
    assertThat(
            host.fails("denied", "WriteValue", "nodeId", oven + "13", "value", 190)
                .get("message")
                .asText())
        .contains("settings.yaml line", "now names /Line/Oven/Pressure");
    assertThat(HostProcess.run("doctor", "--config", rig.config).out())
        .containsPattern("FAIL rules .*now names");
    assertThat(HostProcess.run("rules", "lab", "--config", rig.config).code()).isOne();
    assertThat(HostProcess.run("rules", "accept", "lab", "--config", rig.config).out())
        .contains("is /Line/Oven/Pressure");
    host.ok("WriteValue", "nodeId", oven + "13", "value", 6);
  }

  @Test
  void tags_come_late() {
    rig.record("{below: Line}, {node: " + rig.id("named") + "}");
    rig.awaitMore(node("late"), 2);
    rig.server.incident();
    Eventually.holds(() -> assertThat(rig.causes(node("early"))).contains("connection_lost"));
    for (String role : List.of("late", "named")) {
      Eventually.within(
          Duration.ofSeconds(60),
          () ->
              assertThat(
                      rig.history(node(role)).at("/gaps/1/end").isTextual()
                          && rig.host
                              .ok("list_recordings", "query", role)
                              .at("/nodes/0/recording")
                              .asBoolean())
                  .isTrue());
      rig.requireCounting(node(role));
    }
  }

  @Test
  void keepalives_without_data() {
    requireGapAtTheIncident("silent_item");
  }

  @Test
  void subscription_vanishes() {
    requireGapAtTheIncident("connection_lost");
  }

  @Test
  void session_ended_by_server() {
    requireGapAtTheIncident("connection_lost");
  }

  private void requireMembersInTheirPlaces() {
    String limits = node("limits");
    HostProcess host = rig.record("{node: " + rig.id("limits") + "}");
    assertThat(host.ok("ReadValue", "nodeId", limits).get("value").toString())
        .isEqualTo("{\"Low\":10,\"High\":90}");
    Eventually.holds(() -> assertThat(rig.history(limits).get("result")).isNotEmpty());
    rig.server.incident();
    Eventually.holds(
        () ->
            assertThat(rig.history(limits).get("result").findValues("High"))
                .hasSize(2)
                .allMatch(high -> high.asInt() == 90));
    assertThat(host.ok("ReadValue", "nodeId", limits).get("value").toString())
        .isEqualTo("{\"High\":90,\"Low\":10}");
    host.ok("WriteValue", "nodeId", limits, "value", Map.of("Low", 10, "High", 95));
    assertThat(host.ok("ReadValue", "nodeId", node("high")).get("value").asInt()).isEqualTo(95);
  }

  @Test
  void udt_changed_with_restart() {
    requireMembersInTheirPlaces();
  }

  @Test
  void udt_changed_online() {
    requireMembersInTheirPlaces();
  }

  @Test
  void type_changed_online() {
    String speed = node("speed");
    HostProcess host = rig.record("{node: " + rig.id("speed") + "}");
    Eventually.holds(() -> assertThat(rig.values(speed)).containsExactly(10.0));
    rig.server.incident();
    Eventually.holds(() -> assertThat(rig.values(speed)).endsWith(10.5));
    assertThat(host.ok("WriteValue", "nodeId", speed, "value", 11.5).get("readBack").asDouble())
        .isEqualTo(11.5);
  }

  @Test
  void structure_only_by_members() {
    rig.record("{below: Line}");
    rig.requireCounting(node("counter"));
  }

  @Test
  void clock_in_2000() {
    String counter = recordCounter();
    rig.server.incident();
    rig.requireCounting(counter);
    assertThat(rig.causes(counter)).containsExactly("not_recorded");
  }

  @Test
  void source_time_frozen() {
    requireNoGap();
  }

  @Test
  void source_time_local() {
    requireNoGap();
  }

  @Test
  void classic_good_quality() {
    requireNoGap();
  }

  @Test
  void values_come_in_batches() {
    String power = node("power");
    HostProcess host = rig.record("{node: " + rig.id("power") + "}");
    Eventually.holds(() -> assertThat(rig.values(power)).hasSize(1));
    rig.server.incident();
    Eventually.within(
        Duration.ofSeconds(80),
        () -> assertThat(rig.values(power)).containsExactly(0.0, 100.0, 0.0));
    assertThat(
            host.ok(
                    "find_periods",
                    "conditions",
                    List.of(Map.of("node_id", power, "above", 50)),
                    "start_time",
                    rig.begun.toString())
                .get("total_seconds")
                .asDouble())
        .isCloseTo(10, within(0.01));
  }

  @Test
  void standby_of_pair() {
    HostProcess host = rig.plain();
    assertThat(host.ok("GetConnectionStatus").at("/sessions/0/serviceLevel").asInt())
        .isEqualTo(100);
    assertThat(host.ok("get_server_status").at("/result/service_level").asInt()).isEqualTo(100);
    assertThat(host.ok("WriteValue", "nodeId", node("plain"), "value", 2).get("note").asText())
        .contains("standby");
  }

  @Test
  void reference_loop() {
    HostProcess host = rig.record("{below: Line}");
    assertThat(host.ok("ReadTree", "nodeId", "Line").get("rows").findValuesAsText("path"))
        .containsExactly("plain", "Cell/speed");
    Eventually.holds(
        () ->
            assertThat(host.ok("list_recordings").get("nodes").findValuesAsText("path"))
                .containsExactlyInAnyOrder("Line/plain", "Line/Cell/speed"));
  }

  @Test
  void same_names() {
    HostProcess host = rig.record("{below: Line}");
    host.fails("invalid_argument", "ReadValue", "nodeId", "Line/Safety/STO");
    Eventually.holds(() -> assertThat(rig.history(node("sto2")).get("result")).hasSize(1));
    rig.server.incident();
    Eventually.holds(
        () ->
            assertThat(rig.history(node("sto2")).get("result").findValuesAsText("value"))
                .containsExactly("false", "true"));
    assertThat(rig.history(node("sto1")).get("result").findValuesAsText("value"))
        .containsExactly("false");
  }

  @Test
  void odd_names() {
    HostProcess host = rig.record("{node: Line/Flow l/min}, {node: Line/In/Out}");
    assertThat(
            host.ok("ReadValue", "nodeId", "Line/Vendor.OPC.Simulation (DA)/Random Real.4")
                .get("value")
                .asInt())
        .isEqualTo(3);
    Eventually.holds(() -> assertThat(rig.values("Line/Flow l/min")).containsExactly(4.0));
    assertThat(host.ok("list_recordings").at("/servers/0/problems/0").asText())
        .contains("settings.yaml line", "must lead to one node");
  }

  @Test
  void element_paths_unknown() {
    assertThat(rig.plain().ok("ReadValue", "nodeId", "Line/OP/0/alarm_id").get("value").asInt())
        .isEqualTo(17);
  }

  @Test
  void few_continuation_points() {
    HostProcess host = rig.record("{below: Line}", "maxItems: 400");
    Eventually.holds(
        () -> assertThat(host.ok("list_recordings").at("/servers/0/items").asInt()).isEqualTo(301));
    assertThat(rig.values("Line/DB5/Tag49")).containsExactly(549.0);
  }

  @Test
  void one_value_too_large() {
    HostProcess host = rig.record("{below: Line}");
    assertThat(
            host.ok("ReadValues", "nodeIds", List.of(node("image"), node("plain")))
                .get("results")
                .findValuesAsText("statusCode"))
        .containsExactly("BadEncodingLimitsExceeded", "Good");
    Eventually.holds(
        () ->
            assertThat(host.ok("list_recordings").at("/servers/0/items").asInt())
                .isGreaterThanOrEqualTo(21));
  }

  @Test
  void slow_writes() {
    JsonNode reply =
        rig.plain()
            .ok(
                "WriteValues",
                "writes",
                IntStream.range(0, 40)
                    .mapToObj(i -> Map.of("nodeId", "Line/Tag" + i, "value", 7))
                    .toList());
    assertThat(reply.get("results").findValuesAsText("statusCode"))
        .hasSize(40)
        .containsOnly("Good");
  }

  @Test
  void write_does_not_hold() {
    JsonNode reply = rig.plain().ok("WriteValue", "nodeId", node("held"), "value", 60);
    assertThat(reply.get("readBack").asInt()).isEqualTo(50);
    assertThat(reply.get("note").asText()).contains("differs");
  }

  @Test
  void unknown_node_stalls_write() {
    HostProcess host = rig.plain();
    JsonNode before = host.ok("ReadValue", "nodeId", node("plain")).get("value");
    assertThat(
            HostProcess.text(
                    host.call(
                        "WriteValues",
                        "writes",
                        List.of(
                            Map.of("nodeId", node("plain"), "value", 77),
                            Map.of("nodeId", "ns=2;s=Missing", "value", 1))))
                .get("message")
                .asText())
        .contains("none was sent");
    assertThat(host.ok("ReadValue", "nodeId", node("plain")).get("value")).isEqualTo(before);
  }

  @Test
  void alarms_without_nodes() {
    HostProcess host = rig.plain();
    JsonNode alarm = host.ok("ListAlarms").at("/alarms/0");
    assertThat(
            host.ok(
                    "RespondToAlarm",
                    "conditionId",
                    alarm.get("conditionId").asText(),
                    "eventIdBase64",
                    alarm.get("eventIdBase64").asText(),
                    "action",
                    "acknowledge",
                    "comment",
                    "")
                .at("/state/acknowledged")
                .asBoolean())
        .isTrue();
  }

  private JsonNode alarms() {
    return rig.host.ok(
        "summarize_events", "start_time", rig.begun.toString(), "source", "recorder");
  }

  private void awaitStanding(int count) {
    Eventually.holds(
        () -> {
          JsonNode reply = alarms();
          assertThat(reply.get("standing_count").asInt()).isEqualTo(count);
          assertThat(reply.get("standing_complete").asBoolean()).isTrue();
        });
  }

  @Test
  void alarms_without_names() {
    rig.record("{events: i=2253}");
    awaitStanding(3);
    rig.server.incident();
    Eventually.holds(
        () ->
            assertThat(alarms().get("top").findValuesAsText("count"))
                .as("with the activation at the server's start")
                .containsExactly("4", "3", "2"));
  }

  @Test
  void refresh_fails_beside_values() {
    rig.record("{node: " + rig.id("plain") + "}, {events: i=2253}");
    awaitStanding(1);
  }

  @Test
  void file_read_limit() throws IOException {
    rig.plain().ok("DownloadFile", "nodeId", node("file"), "outputPath", "trace.bin");
    byte[] bytes = Files.readAllBytes(state.resolve("trace.bin"));
    assertThat(bytes).hasSize(100_000);
    assertThat(IntStream.range(0, bytes.length)).allMatch(i -> bytes[i] == (byte) (i % 251));
  }

  private JsonNode summary(HostProcess host, String start, String end) {
    return host.ok(
        "read_opcua_history", "node_id", node("level"), "start_time", start, "end_time", end);
  }

  @Test
  void history_empty_is_bad() {
    HostProcess host = rig.plain();
    assertThat(summary(host, "2020-01-01T00:00:00Z", "2020-01-02T00:00:00Z").get("result"))
        .isEmpty();
    assertThat(summary(host, HabitsIT.START, HabitsIT.END).get("result")).isNotEmpty();
  }

  @Test
  void history_server_time_only() {
    JsonNode reply = summary(rig.plain(), HabitsIT.START, HabitsIT.END);
    assertThat(reply.get("result")).isNotEmpty();
    assertThat(reply.toString()).contains("server's times");
  }

  private void trust() {
    assertThat(
            HostProcess.run(
                    "trust",
                    "lab",
                    "--config",
                    rig.config,
                    "--thumbprint",
                    Hashing.sha256().hashBytes(rig.server.certificate()).toString())
                .code())
        .isZero();
  }

  @Test
  void user_certificate() throws IOException {
    Files.writeString(state.resolve("password"), "secret");
    HostProcess host =
        rig.serve("", "certificate: " + LabServer.file("user.p12"), "password: {file: password}");
    trust();
    host.ok("ReadValue", "nodeId", node("plain"));
  }

  @Test
  void certificate_from_ca() throws IOException {
    HostProcess host = rig.serve("");
    host.fails("untrusted_certificate", "ReadValue", "nodeId", node("plain"));
    Files.copy(
        LabServer.file("root.pem"),
        Files.createDirectories(state.resolve("pki/trusted")).resolve("root.pem"));
    Files.copy(
        LabServer.file("issuer.pem"),
        Files.createDirectories(state.resolve("pki/issuers")).resolve("issuer.pem"));
    host.ok("ReadValue", "nodeId", node("plain"));
  }

  @Test
  void clients_need_ca() throws IOException {
    Files.copy(
        LabServer.file("client.pem"),
        Files.createDirectories(state.resolve("pki/own")).resolve("identity.pem"));
    HostProcess host = rig.serve("");
    trust();
    host.ok("ReadValue", "nodeId", node("plain"));
  }
}
