package io.github.opcuamcp.host;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.LabServer;
import io.github.opcuamcp.testkit.Together;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar against each habit of the lab's asyncua server. A test has its habit's name. */
@Tag("interop")
class HabitsIT {
  static final String START = "2024-03-01T00:00:00Z";
  static final String END = "2024-03-01T02:00:00Z";

  @TempDir Path state;
  LabServer server;
  HostProcess host;
  String config;

  @BeforeEach
  void startTheServer(TestInfo test) {
    String name = test.getTestMethod().orElseThrow().getName();
    server = name.contains("_") ? LabServer.habit(name) : null;
  }

  @AfterEach
  void stop() {
    try (LabServer closing = server) {
      if (host != null) {
        host.close();
      }
    }
  }

  /** Starts the host anew, with these lines under the server's address. */
  private void serve(String... keys) throws IOException {
    if (host != null) {
      host.close();
    }
    config =
        Files.writeString(
                state.resolve("settings.yaml"),
                "stateDir: .\nallow: [plant]\napproval: off\nservers:\n  lab:\n    url: "
                    + server.url()
                    + "\n"
                    + String.join("\n", keys).indent(4))
            .toString();
    host = HostProcess.serve(state, "--config", config);
  }

  private void plain(String... keys) throws IOException {
    serve("securityMode: None", String.join("\n", keys));
  }

  private JsonNode read(String role) {
    return host.ok("ReadValue", "nodeId", server.node(role));
  }

  private JsonNode write(String role, Object value) {
    return host.ok("WriteValue", "nodeId", server.node(role), "value", value);
  }

  private JsonNode watch(String role, int seconds) {
    return host.ok(
        "WatchValues", "nodeIds", List.of(server.node(role)), "durationSeconds", seconds);
  }

  private List<String> tags(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> server.node("plain").replace("plain", "Tag" + i))
        .toList();
  }

  private String refusal(String kind) {
    return host.fails(kind, "ReadValue", "nodeId", server.node("plain")).toString();
  }

  private void assertConnects() {
    assertThat(read("plain").get("value").asDouble()).isEqualTo(21.5);
  }

  private String doctor() {
    return HostProcess.run("doctor", "--config", config).out();
  }

  private HostProcess.Exit trust() throws Exception {
    return HostProcess.run(
        "trust",
        "lab",
        "--config",
        config,
        "--thumbprint",
        HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(server.certificate())));
  }

  private String login(String password) throws IOException {
    Files.writeString(state.resolve("password"), password);
    return "username: operator\npassword: {file: password}";
  }

  @Test
  void everyHabitHasATest() {
    assertThat(
            Stream.of(getClass().getDeclaredMethods())
                .filter(method -> method.isAnnotationPresent(Test.class))
                .map(java.lang.reflect.Method::getName))
        .containsAll(LabServer.habits("habits.py"));
  }

  private void assertHistory() {
    assertThat(
            host.ok(
                    "read_opcua_history",
                    "node_id",
                    server.node("level"),
                    "start_time",
                    START,
                    "end_time",
                    END)
                .get("result"))
        .map(sample -> sample.get("value").asInt())
        .isEqualTo(IntStream.range(0, 60).boxed().toList());
    assertThat(
            host.ok(
                    "summarize_history",
                    "node_id",
                    server.node("level"),
                    "start_time",
                    START,
                    "end_time",
                    END)
                .get("mean")
                .asDouble())
        .isEqualTo(29.5);
  }

  @Test
  void history_unannounced() throws IOException {
    plain();
    assertHistory();
    host.fails(
        "capability_not_supported",
        "read_opcua_history",
        "node_id",
        server.node("plain"),
        "start_time",
        START,
        "end_time",
        END);
    assertThat(doctor()).contains("not announced, but kept for 1");
  }

  @Test
  void history_source_time_only() throws IOException {
    plain();
    assertHistory();
  }

  @Test
  void alarms_below_server() throws IOException {
    plain();
    assertThat(host.ok("ListAlarms").get("alarms"))
        .map(alarm -> alarm.get("message").asText())
        .containsExactly("Emergency stop");
  }

  @Test
  void sampling_revised() throws IOException {
    plain();
    JsonNode watched = watch("counter", 2);
    assertThat(watched.at("/granted/samplingIntervalMs").asInt()).isEqualTo(1000);
    assertThat(watched.at("/granted/queueSize").asInt()).isOne();
    assertThat(watched.get("note").asText()).contains("1000 ms");
    assertThat(doctor()).containsPattern("WARN sampling +1000 ms");
  }

  @Test
  void subscriptions_used_up() throws IOException {
    plain();
    JsonNode watched = watch("plain", 1);
    assertThat(watched.at("/granted/polled").asBoolean()).isTrue();
    assertThat(watched.findValue("value").asDouble()).isEqualTo(21.5);
  }

  @Test
  void polled_only_when_watched() throws IOException {
    plain();
    assertThat(
            host.fails("service", "ReadValue", "nodeId", server.node("lazy")).get("hint").asText())
        .contains("WatchValues");
    assertThat(watch("lazy", 1).findValue("value").asInt()).isEqualTo(333);
  }

  @Test
  void device_switched_off() throws IOException {
    plain();
    String session = host.ok("GetConnectionStatus").at("/sessions/0/sessionId").asText();
    assertThat(host.ok("ReadValues", "nodeIds", tags(20)).get("results"))
        .hasSize(20)
        .allMatch(result -> result.get("statusCode").asText().equals("Bad"));
    assertConnects();
    assertThat(host.ok("GetConnectionStatus").at("/sessions/0/sessionId").asText())
        .isEqualTo(session);
  }

  private void assertTags(int count) {
    assertThat(host.ok("ReadValues", "nodeIds", tags(count)).get("results"))
        .map(result -> result.get("value").asInt())
        .isEqualTo(IntStream.range(0, count).boxed().toList());
  }

  @Test
  void read_limit_in_flight() throws IOException {
    plain();
    Together.run(
        6,
        () -> {
          assertTags(1000);
          return true;
        });
    int before = read("reads").get("value").asInt();
    assertTags(1000);
    assertThat(read("reads").get("value").asInt() - before).isLessThanOrEqualTo(20);
  }

  @Test
  void read_limit_unannounced() throws IOException {
    plain();
    assertTags(50);
  }

  @Test
  void no_timestamps() throws IOException {
    plain();
    assertConnects();
    assertThat(read("plain").hasNonNull("sourceTimestamp")).isFalse();
    assertThat(read("plain").hasNonNull("serverTimestamp")).isFalse();
  }

  @Test
  void empty_matrix() throws IOException {
    plain();
    assertConnects();
    var watching =
        CompletableFuture.supplyAsync(
            () ->
                host.ok(
                    "WatchValues",
                    "nodeIds",
                    List.of(server.node("plain"), server.node("matrix")),
                    "durationSeconds",
                    2));
    JsonNode results =
        host.ok("ReadValues", "nodeIds", List.of(server.node("matrix"), server.node("plain")))
            .get("results");
    assertThat(results.at("/0/statusCode").asText()).isEqualTo("BadDecodingError");
    assertThat(results.at("/1/value").asDouble()).isEqualTo(21.5);
    assertThat(watching.join().get("completionReason").asText()).isEqualTo("WindowElapsed");
  }

  @Test
  void latin1_text() throws IOException {
    plain();
    assertThat(read("text").get("textNotUtf8").asBoolean()).isTrue();
    write("recipe", read("recipe").withObject("value").put("Speed", 11));
    assertThat(read("bytes").get("value").asText()).isEqualTo("07000000d66c203830b0430b00");

    assertThat(doctor()).contains("charset: windows-1252");

    plain("charset: windows-1252");
    assertThat(read("text").get("value").asText()).isEqualTo("Öl 80°C");
    write("recipe", Map.of("Name", "Öl 80°C", "Speed", 12));
    assertThat(read("bytes").get("value").asText()).isEqualTo("07000000d66c203830b0430c00");
  }

  @Test
  void s7_date_and_time() throws IOException {
    plain();
    assertThat(read("stamp").get("label").asText()).isEqualTo("2024-03-15T13:45:30.123");
  }

  @Test
  void s7_structures() throws IOException {
    plain();
    assertThat(read("dtl").get("label").asText()).startsWith("2024-03-15T13:45:30");
    JsonNode udt = read("udt");
    assertThat(udt.at("/value/Grid")).hasToString("[[1,2],[3,4]]");
    assertThat(udt.at("/labels/Begun").asText()).isEqualTo("2024-03-15T13:45:30.123");
    ObjectNode changed = udt.withObject("value").put("Dwell", 2000);
    assertThat(write("udt", changed).get("readBack")).isEqualTo(changed);
  }

  @Test
  void s7_simple_types() throws IOException {
    plain();
    assertThat(write("time", 2500).get("readBack").asInt()).isEqualTo(2500);
    assertThat(write("bytes", List.of(4, 5, 6)).get("readBack")).hasToString("[4,5,6]");
  }

  @Test
  void array_element() throws IOException {
    plain();
    host.ok("WriteValue", "nodeId", server.node("table"), "indexRange", "2", "value", 25);
    assertThat(read("table").get("value")).hasToString("[0,10,25,30]");
  }

  @Test
  void value_type_differs() throws IOException {
    plain();
    JsonNode odd = read("odd");
    assertThat(
            List.of(
                odd.get("value").asText(),
                odd.get("dataType").asText(),
                odd.get("valueType").asText()))
        .containsExactly("7", "Double", "Int32");
  }

  @Test
  void texts_by_locale() throws IOException {
    plain();
    assertThat(read("message").get("value").asText()).isEqualTo("Emergency stop");
    plain("locales: [de-DE]");
    assertThat(read("message").get("value").asText()).isEqualTo("Not-Halt");
  }

  @Test
  void short_nonce() throws IOException {
    plain();
    assertConnects();
  }

  private void assertNeedsPinAndTolerance(String tolerance) throws Exception {
    serve();
    assertThat(refusal("untrusted_certificate")).contains(tolerance);
    assertThat(doctor()).contains("FAIL", tolerance);
    serve("tolerate: [" + tolerance + "]");
    refusal("untrusted_certificate");
    assertThat(trust().code()).isZero();
    assertConnects();
    assertThat(doctor()).containsPattern("WARN tolerated +" + tolerance).doesNotContain("FAIL");
    serve();
    refusal("untrusted_certificate");
  }

  @Test
  void certificate_expired() throws Exception {
    assertNeedsPinAndTolerance("expiredCertificate");
  }

  @Test
  void certificate_uri_differs() throws Exception {
    assertNeedsPinAndTolerance("certificateUri");
  }

  @Test
  void certificate_uri_with_spaces() throws Exception {
    serve();
    trust();
    assertConnects();
  }

  @Test
  void password_empty() throws Exception {
    serve("username: operator");
    trust();
    assertConnects();
  }

  @Test
  void password_in_clear() throws IOException {
    plain(login("secret"));
    assertThat(refusal("denied")).contains("clearPassword");
    plain(login("secret"), "tolerate: [clearPassword]");
    assertConnects();
    host.fails(
        "denied",
        "Connect",
        "endpointUrl",
        server.url(),
        "name",
        "own",
        "securityMode",
        "None",
        "authType",
        "Username",
        "username",
        "operator",
        "password",
        "secret");
  }

  @Test
  void password_encrypted_on_none() throws Exception {
    plain(login("secret"));
    refusal("untrusted_certificate");
    trust();
    assertConnects();
  }

  @Test
  void discovery_server() throws IOException {
    plain();
    assertThat(refusal("capability_not_supported")).contains("discovery server");
    assertThat(doctor()).contains("FAIL", "discovery server");
  }
}
