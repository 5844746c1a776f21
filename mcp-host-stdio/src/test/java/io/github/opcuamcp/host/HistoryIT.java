package io.github.opcuamcp.host;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.demo.history.PlantHistory;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The history pack in the packaged jar, over stdio. */
class HistoryIT {
  private static final String OVEN = DemoPlant.node("Line2.Oven.Temperature");

  private static DemoPlant plant;

  @TempDir Path folder;
  private final Instant start =
      Instant.now().truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(6));

  @BeforeAll
  static void startPlant() {
    plant = DemoPlant.start();
  }

  @AfterAll
  static void stopPlant() {
    plant.close();
  }

  private HostProcess host(String javaOption) throws IOException {
    List<String> command =
        new ArrayList<>(
            HostProcess.jar(
                "--profile",
                "history",
                "--server",
                "plant=" + plant.url(),
                "--state-dir",
                folder.toString(),
                "--transfer-root",
                folder.toRealPath().toString(),
                "--max-reply-bytes",
                "50000"));
    command.add(command.indexOf("-jar"), javaOption);
    return new HostProcess(command, Map.of()).initialize();
  }

  @Test
  void twoMillionSamplesAPlotAndAFileFitASmallHeap() throws IOException {
    try (HostProcess host = host("-Xmx64m")) {
      ObjectNode request =
          ToolHarness.arguments(
              "name",
              "summarize_history",
              "_meta",
              Map.of("progressToken", "p"),
              "arguments",
              ToolHarness.arguments(
                  "node_id",
                  DemoPlant.node(PlantHistory.FAST_SIGNAL),
                  "start_time",
                  start.toString(),
                  "end_time",
                  start.plus(PlantHistory.FAST_PERIOD.multipliedBy(2_000_000)).toString()));
      assertThat(host.result("tools/call", request).at("/structuredContent/count").asInt())
          .isEqualTo(2_000_000);
      assertThat(host.others())
          .anyMatch(message -> message.path("method").asText().equals("notifications/progress"));

      JsonNode image =
          host.call(
                  "plot_history",
                  "node_ids",
                  List.of(OVEN),
                  "start_time",
                  start.toString(),
                  "high",
                  230)
              .at("/content/1");
      assertThat(image.get("mimeType").asText()).isEqualTo("image/png");
      assertThat(
              ImageIO.read(
                      new ByteArrayInputStream(
                          Base64.getDecoder().decode(image.get("data").asText())))
                  .getWidth())
          .isGreaterThan(800);

      host.ok(
          "export_history",
          "node_ids",
          List.of(OVEN),
          "start_time",
          start.toString(),
          "end_time",
          start.plusSeconds(3600).toString(),
          "output_path",
          "oven.csv");
      assertThat(Files.readAllLines(folder.resolve("oven.csv"))).hasSize(1 + 360);
      assertThat(
              host.result(
                      "prompts/get",
                      ToolHarness.arguments(
                          "name", "shift_report", "arguments", Map.of("equipment", "line 2")))
                  .toString())
          .contains("on line 2 for the last 8 hours");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void withoutFontsOnlyThePlotFails() throws IOException {
    Path noFonts = Files.writeString(folder.resolve("fonts.conf"), "<fontconfig></fontconfig>");
    List<String> command =
        new ArrayList<>(
            HostProcess.jar("--server", "plant=" + plant.url(), "--state-dir", folder.toString()));
    // Java remembers the fonts that it once found under the user's home.
    command.add(1, "-Duser.home=" + folder);
    try (HostProcess host =
        new HostProcess(command, Map.of("FONTCONFIG_FILE", noFonts.toString())).initialize()) {
      for (int attempt = 0; attempt < 2; attempt++) {
        assertThat(
                host.fails(
                        "fonts_missing",
                        "plot_history",
                        "node_ids",
                        List.of(OVEN),
                        "start_time",
                        start.toString())
                    .get("hint")
                    .asText())
            .contains("fontconfig", "fonts-dejavu-core");
      }
      assertThat(
              host.ok(
                      "summarize_history",
                      "node_id",
                      OVEN,
                      "start_time",
                      start.toString(),
                      "high",
                      230)
                  .get("excursions"))
          .isNotEmpty();
    }
  }
}
