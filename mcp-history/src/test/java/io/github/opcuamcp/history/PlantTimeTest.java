package io.github.opcuamcp.history;

import static io.github.opcuamcp.history.MockPlant.node;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.settings.CsvForm;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlantTimeTest {
  private static final String LOOKS_LIKE_A_TIME = "2025-03-01T00:00:00Z";

  @TempDir Path folder;
  private final MockPlant plant =
      new MockPlant()
          .logged("Text", NodeIds.String, 0.25, LOOKS_LIKE_A_TIME)
          .sampled("Real", NodeIds.Double, 500, i -> i + 0.5);

  private ToolHarness inBerlin() {
    return plant.tools(
        folder,
        settings ->
            settings
                .timeZone(ZoneId.of("Europe/Berlin"))
                .csv(CsvForm.EXCEL_SEMICOLON)
                .maxReplyBytes(20_000));
  }

  @Test
  void repliesAndFilesCarryTheOffsetAndValuesStay() throws IOException {
    try (ToolHarness tools = inBerlin()) {
      JsonNode sample =
          tools
              .ok(
                  "read_opcua_history",
                  "node_id",
                  node("Text"),
                  "start_time",
                  "2025-03-01T01:00",
                  "end_time",
                  "2025-03-01 01:00:01")
              .at("/result/0");
      tools.ok(
          "export_history",
          "node_ids",
          List.of(node("Real")),
          "start_time",
          "2025-03-01T01:00",
          "end_time",
          "2025-03-01T01:00:01",
          "output_path",
          "a.csv");

      assertThat(sample.get("timestamp").asText()).isEqualTo("2025-03-01T01:00:00.250+01:00");
      assertThat(sample.get("value").asText()).isEqualTo(LOOKS_LIKE_A_TIME);
      assertThat(Files.readString(folder.resolve("a.csv")))
          .contains(";2025-03-01T01:00:00+01:00;0,5;Good");
      assertThat(
              Replies.whole(
                  tools,
                  "read_opcua_history",
                  "node_id",
                  node("Real"),
                  "start_time",
                  "2025-03-01T01:00",
                  "end_time",
                  "now"))
          .hasSize(500);
    }
  }

  @Test
  void anErrorNamesItsTimesInPlantTime() {
    try (ToolHarness tools = inBerlin()) {
      JsonNode error =
          tools.fails(
              "invalid_argument",
              "summarize_events",
              "start_time",
              "2025-03-01T09:00",
              "end_time",
              "2025-03-01T08:00");

      assertThat(error.get("message").asText()).endsWith("such as 2025-03-01T07:00:00+01:00");
      assertThat(error.at("/details/argument").asText()).isEqualTo("start_time");
    }
  }

  @Test
  void aTimeThatAClockChangeMakesUnclearIsRefused() {
    try (ToolHarness tools = inBerlin()) {
      Function<String, String> refusal =
          time ->
              tools
                  .fails(
                      "invalid_argument",
                      "summarize_history",
                      "node_id",
                      node("Real"),
                      "start_time",
                      time)
                  .get("message")
                  .asText();

      assertThat(refusal.apply("2025-10-26T02:30:00"))
          .contains("start_time", "twice", "02:30+02:00", "02:30+01:00");
      assertThat(refusal.apply("2025-03-30T02:30:00")).contains("does not exist");
      assertThat(refusal.apply("2025-02-30T02:30:00")).contains("that exist");
    }
  }

  @Test
  void withoutTheSettingAZoneIsNeededAndRelativeTimesWork() {
    try (ToolHarness tools = plant.tools(folder)) {
      assertThat(
              tools
                  .fails(
                      "invalid_argument",
                      "summarize_history",
                      "node_id",
                      node("Real"),
                      "start_time",
                      "2025-03-01T01:00:00")
                  .get("message")
                  .asText())
          .contains("with a zone");
      assertThat(
              tools
                  .ok(
                      "summarize_history",
                      "node_id",
                      node("Text"),
                      "start_time",
                      "-1h30m",
                      "end_time",
                      "now")
                  .at("/states/0/seconds")
                  .asDouble())
          .isEqualTo(5400);
    }
  }
}
