package io.github.opcuamcp.gms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GmsPlantTest {
  private static final String CELL = DemoPlant.node("MeasuringCell");

  @TempDir static Path folder;
  private static DemoPlant plant;
  private static ToolHarness tools;

  @BeforeAll
  static void start() throws IOException {
    plant = DemoPlant.start();
    tools =
        ToolHarness.of(
            ToolSet.builder()
                .add(new GmsPack())
                .settings(
                    CoreSettings.builder()
                        .stateDir(folder.resolve("state"))
                        .transferRoot(folder.toRealPath())
                        .maxReplyBytes(50_000)
                        .server(
                            ServerSettings.of("plant", plant.url())
                                .withSecurityMode(SecurityMode.NONE))
                        .build()));
  }

  @AfterAll
  static void stop() {
    tools.close();
    plant.close();
  }

  private static JsonNode ok(String tool, Object... more) {
    return tools.ok(
        tool, Stream.concat(Stream.of("systemNodeId", CELL), Stream.of(more)).toArray());
  }

  @ParameterizedTest
  @ValueSource(strings = {"System", "Equipment", "Calibration", "Production", "Capabilities"})
  void theCellHasEveryMandatoryPart(String section) {
    assertThat(ok("gms_read_system", "section", section).get("warnings")).isEmpty();
  }

  @Test
  void theExpiredProbeShowsInItsLifeAndAsAnAlarm() {
    JsonNode probe = ok("gms_read_system", "section", "Equipment").at("/sensors/1");
    assertThat(probe.at("/life/0/fields/value/DataValue/Value").asDouble()).isEqualTo(-6.5);
    assertThat(probe.at("/native/isQualifiedStatus/reading/label").asText())
        .isEqualTo("NotQualified");
    assertThat(
            ok("gms_observe", "kind", "Conditions", "durationSeconds", 30)
                .findValuesAsText("sensorErrorCode"))
        .containsExactly("Q-17");
  }

  @Test
  void valuesAndEventsCarryTheServersPublishTime() {
    for (String kind : List.of("Data", "Conditions")) {
      Instant before = Instant.now().minusSeconds(1);
      assertThat(
              ok("gms_observe", "kind", kind, "durationSeconds", 30, "maximumNotifications", 1)
                  .findValuesAsText("publishTime"))
          .isNotEmpty()
          .allSatisfy(time -> assertThat(Instant.parse(time)).isBetween(before, Instant.now()));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "maximumElements,101,BadOutOfRange",
    "maximumElements,1.5,BadInvalidArgument",
    "section,7,BadInvalidArgument"
  })
  void aRefusedArgumentHasItsStatus(String key, double value, String status) {
    assertThat(
            tools
                .fails("invalid_argument", "gms_read_system", "systemNodeId", CELL, key, value)
                .get("statusCode")
                .asText())
        .isEqualTo(status);
  }

  @Test
  void theBoreDriftsAndNothingElseDoes() throws IOException {
    Reply reply =
        tools.call(
            "gms_analyze_results",
            ToolHarness.arguments("systemNodeId", CELL, "chart", true, "outputPath", "parts.csv"));
    JsonNode figures = reply.json().get("characteristics");
    assertThat(
            figures
                .valueStream()
                .filter(each -> !each.get("signals").isEmpty())
                .map(each -> each.get("identifier").asText()))
        .as(reply.text())
        .containsExactly("Bore");
    assertThat(figures.at("/0/limitsReadAs").asText()).isEqualTo("Relative");
    assertThat(figures.at("/0/upperLimit").asDouble()).isEqualTo(32.016);
    assertThat(figures.at("/2/lowerLimit").isNull()).isTrue();
    assertThat(reply.images())
        .singleElement()
        .satisfies(
            image ->
                assertThat(Base64.getDecoder().decode(image.base64()))
                    .startsWith(0x89, 'P', 'N', 'G'));
    assertThat(Files.readAllLines(folder.resolve("parts.csv")))
        .hasSize(181)
        .filteredOn(row -> row.endsWith(",NotOK"))
        .hasSize(figures.at("/0/outOfTolerance").asInt())
        .isNotEmpty();
    tools.fails(
        "invalid_argument", "gms_analyze_results", "systemNodeId", CELL, "outputPath", "parts.csv");
  }

  @Test
  void aTightBudgetShortensSignalsAndSaysSoOrFailsWithoutAFile() {
    int full = Json.write(ok("gms_analyze_results")).length();
    assertThat(
            ok("gms_analyze_results", "maximumResponseBytes", full - 1)
                .at("/characteristics/0/warnings")
                .toString())
        .contains("To fit the reply");
    tools.fails(
        "limit_exceeded",
        "gms_analyze_results",
        "systemNodeId",
        CELL,
        "maximumResponseBytes",
        1024,
        "outputPath",
        "never.csv");
    assertThat(folder.resolve("never.csv")).doesNotExist();
    assertThat(
            tools
                .fails(
                    "invalid_argument",
                    "gms_analyze_results",
                    "systemNodeId",
                    CELL,
                    "characteristics",
                    List.of("Boer"))
                .get("hint")
                .asText())
        .contains("Bore");
  }

  @Test
  void characteristicsArriveFromAServerThatFaultsUndeclaredFields() {
    int namespace = plant.namespace().getNamespaceIndex().intValue();
    JsonNode event =
        ok(
                "gms_observe",
                "kind",
                "IntermediateResults",
                "durationSeconds",
                30,
                "maximumNotifications",
                1,
                "characteristics",
                List.of(Map.of("name", "Bore", "namespaceIndex", namespace)))
            .at("/events/0");
    assertThat(event.at("/characteristics/0/nominal/Value/Value").asDouble()).isEqualTo(32);
    assertThat(event.at("/characteristics/0/formula/Value").isNull()).isTrue();
    assertThat(event.get("programName").asText()).isEqualTo("Valve body");
    assertThat(plant.server().getSubscriptions()).isEmpty();
  }

  @Test
  void aReportIsDownloaded() {
    assertThat(
            new String(
                Base64.getDecoder()
                    .decode(
                        ok("gms_download_result", "resultId", "M-1001")
                            .get("contentBase64")
                            .asText()),
                UTF_8))
        .startsWith("characteristic,nominal,value\nBore,32.0,");
  }
}
