package io.github.opcuamcp.tia;

import static io.github.opcuamcp.demo.tia.BridgeSimulator.answer;
import static io.github.opcuamcp.tia.Workbench.PLC;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.IntNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.demo.tia.BridgeSimulator.Fault;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BadBridgeTest {
  private static final String JSON = "application/json";

  @TempDir Path folder;

  static Stream<Arguments> faults() {
    Fault endless =
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          byte[] chunk = new byte[1 << 16];
          while (!Thread.currentThread().isInterrupted()) {
            exchange.getResponseBody().write(chunk);
          }
        };
    Fault cutOff =
        exchange -> {
          exchange.sendResponseHeaders(200, 1000);
          exchange.getResponseBody().write('{');
          exchange.getResponseBody().flush();
        };
    return Stream.of(
        Arguments.of(
            "unexpected_content",
            true,
            answer(200, "text/html", "<!doctype html><h1>Sign in</h1>")),
        Arguments.of(
            "unexpected_content", true, answer(502, "text/html", "<html>Bad gateway</html>")),
        Arguments.of("malformed_answer", true, answer(200, JSON, "{\"plcs\":[\"PL")),
        Arguments.of("limit_exceeded", true, endless),
        Arguments.of("endpoint_offline", true, cutOff),
        Arguments.of(
            "worker_restarted",
            true,
            answer(504, JSON, "{\"error\":\"hung\",\"kind\":\"worker_restarted\"}")),
        Arguments.of("license_required", false, answer(403, JSON, "{\"error\":\"no licence\"}")),
        Arguments.of(
            "unsaved_changes",
            false,
            answer(409, JSON, "{\"error\":\"save first\",\"kind\":\"unsaved_changes\"}")),
        Arguments.of("service", false, answer(500, "text/plain", "EngineeringException: no")),
        Arguments.of("bad_request", false, answer(400, JSON, "")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void eachFaultHasItsKindAndAChangeIsNeverRepeated(String kind, boolean answerLost, Fault fault) {
    try (var bench = new Workbench(folder)) {
      bench.bridge.misbehave("GET /subnets", fault);
      bench.bridge.misbehave("POST /subnets", fault);
      assertThat(bench.fails(kind, "tia_subnets").get("hint").asText()).isNotBlank();
      JsonNode error =
          bench.fails(answerLost ? "outcome_unknown" : kind, "tia_subnet_create", "name", "Net");
      assertThat(error.at("/details/cause").asText()).isEqualTo(answerLost ? kind : "");
      assertThat(bench.changesSent()).containsExactly("POST /subnets");
      assertThat(bench.outcomes()).containsExactly(answerLost ? "unknown" : "failed");
    }
  }

  @Test
  void aChangeWhoseConnectionDropsUnansweredIsNotSentAgain() {
    try (var bench = new Workbench(folder).withPlc()) {
      bench.bridge.misbehave("DELETE /plcs/PLC_1/types/Valve", exchange -> {});
      bench.fails("outcome_unknown", "tia_type_delete", "plc", PLC, "type", "Valve");
      assertThat(bench.changesSent()).hasSize(1);
    }
  }

  @Test
  void aBodyThatTricklesMeetsTheTimeout() {
    try (var bench =
        new Workbench(folder, tia -> tia.slowTimeout(Duration.ofMillis(200)), core -> {})) {
      Fault trickle =
          exchange -> {
            exchange.sendResponseHeaders(200, 0);
            while (!Thread.currentThread().isInterrupted()) {
              exchange.getResponseBody().write(' ');
              exchange.getResponseBody().flush();
              Thread.sleep(20);
            }
          };
      bench.bridge.misbehave("GET /catalog", trickle);
      bench.bridge.misbehave("POST /devices", trickle);
      bench.fails("timeout", "tia_catalog", "filter", "CPU");
      assertThat(
              bench
                  .fails(
                      "outcome_unknown",
                      "tia_device_create",
                      "typeIdentifier",
                      Workbench.CPU,
                      "deviceName",
                      "A")
                  .at("/details/cause")
                  .asText())
          .isEqualTo("timeout");
      bench.ok("tia_status");
    }
  }

  @Test
  void pingTellsAnUnlicensedBridgeFromOneThatIsDown() {
    try (var bench = new Workbench(folder)) {
      bench.bridge.licensed(false);
      JsonNode unlicensed = bench.ok("tia_ping");
      assertThat(
              List.of(unlicensed.get("reachable").asText(), unlicensed.get("activated").asText()))
          .containsExactly("true", "false");
      assertThat(unlicensed.get("hint").asText()).contains("License");
      bench.bridge.close();
      assertThat(bench.ok("tia_ping").get("reachable").asBoolean()).isFalse();
      assertThat(
              bench
                  .fails("endpoint_offline", "tia_subnet_create", "name", "Net")
                  .get("message")
                  .asText())
          .contains("Nothing was sent");
    }
  }

  @Test
  void aRedirectIsNotFollowed() {
    try (var bench = new Workbench(folder)) {
      bench.bridge.misbehave(
          "GET /plcs",
          exchange -> {
            exchange.getResponseHeaders().set("Location", bench.bridge.url() + "/status");
            exchange.sendResponseHeaders(307, -1);
          });
      bench.fails("redirect_refused", "tia_plcs");
      assertThat(bench.bridge.received()).hasSize(1);
    }
  }

  @Test
  void answersPassThroughWithEveryDigit() {
    try (var bench = new Workbench(folder)) {
      String exact =
          "{\"id\":18446744073709551615,\"gain\":0.10000000000000000001,\"name\":\"Förderer\"}";
      Map.of(
              exact,
              exact,
              "[1,2]",
              "{\"result\":[1,2]}",
              "null",
              "{\"result\":null}",
              "",
              "{}",
              "Ready",
              "{\"result\":\"Ready\"}")
          .forEach(
              (sent, expected) -> {
                bench.bridge.misbehave("GET /status", answer(200, "text/plain", sent));
                assertThat(bench.tools.call("tia_status", Json.object()).text())
                    .isEqualTo(expected);
              });
    }
  }

  @Test
  void aMissingRouteSaysWhetherItWasAGuessAndCanBeOverridden() {
    try (var bench =
        new Workbench(
                folder,
                tia -> tia.route("tia_plc_types", "GET /udts").route("tia_devices", "GET /plcs"),
                core -> {})
            .withPlc()) {
      assertThat(bench.fails("not_found", "tia_plc_tags", "plc", "Nope").get("hint").asText())
          .contains("inferred", "tia.routes.tia_plc_tags");
      assertThat(bench.fails("not_found", "tia_compile", "plc", "Nope").toString())
          .doesNotContain("inferred");
      assertThat(bench.fails("not_found", "tia_plc_types", "plc", PLC).toString())
          .contains("/udts?plc=PLC_1")
          .doesNotContain("inferred");
      assertThat(bench.ok("tia_devices").at("/result/0").asText()).isEqualTo(PLC);
    }
  }

  @Test
  void noNameCanLeaveItsPathSegment() {
    try (var bench = new Workbench(folder)) {
      List.of("..", ".", "", " ", "../online/mastersecret", "a\\..\\..\\online", "a/.. /b")
          .forEach(
              name ->
                  bench.fails("invalid_argument", "tia_block_delete", "plc", PLC, "block", name));
      assertThat(bench.bridge.received()).isEmpty();
      bench.tools.call(
          "tia_compile", ToolHarness.arguments("plc", "PLC_1/download?$1\\{plc}#\r\n"));
      assertThat(bench.changesSent())
          .containsExactly("POST /plcs/PLC_1%2Fdownload%3F%241%5C%7Bplc%7D%23%0D%0A/compile");
    }
  }

  @Test
  void anAnswerBeyondTheBudgetComesWholeInPages() {
    ArrayNode tables = Json.array();
    var random = new Random(7);
    for (int table = 0; table < 12; table++) {
      ArrayNode tags = tables.addObject().put("name", "Table " + table).putArray("tags");
      for (int tag = table % 3 == 0 ? 300 : random.nextInt(4); tag > 0; tag--) {
        tags.addObject()
            .put("name", "Tag ü" + table + "_" + tag)
            .put("comment", "x".repeat(random.nextInt(60)));
      }
    }
    try (var bench = new Workbench(folder, tia -> {}, core -> core.maxReplyBytes(6000))) {
      bench.bridge.misbehave("GET /plcs/PLC_1/tags", answer(200, JSON, Json.write(tables)));
      Map<String, ArrayNode> joined = new LinkedHashMap<>();
      for (JsonNode next = IntNode.valueOf(0); !next.isMissingNode(); ) {
        JsonNode page = bench.ok("tia_plc_tags", "plc", PLC, "offset", next);
        page.get("result")
            .forEach(
                table ->
                    joined
                        .computeIfAbsent(table.get("name").asText(), name -> Json.array())
                        .addAll((ArrayNode) table.get("tags")));
        next = page.at("/page/nextOffset");
      }
      assertThat(
              joined.entrySet().stream()
                  .<JsonNode>map(
                      table ->
                          Json.object().put("name", table.getKey()).set("tags", table.getValue())))
          .containsExactlyElementsOf(tables);
      bench.fails("invalid_argument", "tia_plc_tags", "plc", PLC, "offset", 100_000);
    }
  }

  @Test
  void theDoctorFindsAWrongRouteAndChangesNothing() {
    try (var bench = new Workbench(folder)) {
      TiaSettings settings = TiaSettings.builder().bridge(bench.bridge.url()).build();
      assertThat(BridgeDoctor.examine(settings))
          .extracting(BridgeDoctor.Finding::verdict)
          .contains(BridgeDoctor.Verdict.SKIPPED)
          .doesNotContain(BridgeDoctor.Verdict.FAILED);
      bench
          .withPlc()
          .bridge
          .misbehave("GET /plcs/PLC_1/watchtables", answer(404, "text/html", "<html/>"));
      assertThat(BridgeDoctor.examine(settings))
          .hasSize(26)
          .filteredOn(finding -> finding.verdict() != BridgeDoctor.Verdict.OK)
          .singleElement()
          .satisfies(
              finding -> assertThat(finding.note()).contains("tia.routes.tia_plc_watchtables"));
      assertThat(bench.changesSent()).isEmpty();
      bench.bridge.licensed(false);
      assertThat(BridgeDoctor.examine(settings)).hasSize(2);
    }
  }
}
