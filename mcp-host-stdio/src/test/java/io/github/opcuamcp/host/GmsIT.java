package io.github.opcuamcp.host;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The GMS pack in the packaged jar, as a client sees it. */
class GmsIT {
  private static final String CELL = DemoPlant.node("MeasuringCell");
  private static DemoPlant plant;

  @TempDir Path folder;

  @BeforeAll
  static void start() {
    plant = DemoPlant.start();
  }

  @AfterAll
  static void stop() {
    plant.close();
  }

  /** The jar on the plant, with more options for its JVM. */
  private HostProcess host(String... jvmOptions) throws IOException {
    Path settings =
        Files.writeString(
            folder.resolve("settings.yaml"),
            """
        maxReplyBytes: 50000
        servers:
          plant:
            url: %s
            securityMode: None
            call:
              - {method: "%s.ResultManagement.AcknowledgeResults"}
        """
                .formatted(plant.url(), CELL));
    List<String> command =
        new ArrayList<>(
            HostProcess.jar(
                "--config",
                settings.toString(),
                "--state-dir",
                folder.resolve("state").toString()));
    command.addAll(1, List.of(jvmOptions));
    return new HostProcess(command, Map.of());
  }

  @Test
  void anEngineerFindsTheDriftWatchesAndAcknowledges() throws IOException {
    Path classes = folder.resolve("classes.log");
    List<String> questions = new CopyOnWriteArrayList<>();
    try (HostProcess host =
        host("-Xlog:class+load:file=\"" + classes + "\"")
            .initialize(
                question -> {
                  questions.add(question);
                  return HostProcess.yes();
                })) {
      assertThat(
              host.result("prompts/get", ToolHarness.arguments("name", "is_this_gauge_fit_for_use"))
                  .toString())
          .contains("gms_read_system");
      String system = host.ok("gms_list_systems").at("/systems/0/nodeId").asText();
      assertThat(
              host.ok("gms_analyze_results", "systemNodeId", system)
                  .at("/characteristics/0/signals"))
          .isNotEmpty();
      assertThat(classes).content().doesNotContain("org.knowm", "java.awt.Font");
      assertThat(
              host.call("gms_analyze_results", "systemNodeId", system, "chart", true)
                  .at("/content/1/mimeType")
                  .asText())
          .isEqualTo("image/png");
      assertThat(classes).content().contains("org.knowm");

      CompletableFuture<JsonNode> watching =
          host.request(
              "tools/call",
              ToolHarness.arguments(
                  "name",
                  "gms_observe",
                  "arguments",
                  Map.of(
                      "systemNodeId", system, "durationSeconds", 60, "maximumNotifications", 100)));
      Eventually.holds(() -> assertThat(plant.server().getSubscriptions()).hasSize(1));
      host.cancel(host.lastId());
      Eventually.holds(() -> assertThat(plant.server().getSubscriptions()).isEmpty());
      assertThat(watching).isNotDone();
      assertThat(plant.sessionCount()).isEqualTo(1);

      assertThat(
              host.ok(
                      "gms_acknowledge_results",
                      "systemNodeId",
                      system,
                      "resultIds",
                      List.of("M-1001"),
                      "confirmAcknowledgement",
                      true)
                  .at("/results/0/acknowledged")
                  .asBoolean())
          .isTrue();
      assertThat(questions).singleElement().asString().contains("M-1001", "may delete");
    }
    assertThat(folder.resolve("state/audit.jsonl")).content().contains("AcknowledgeResults");
  }

  /** An empty font configuration stands for a container without fonts. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void withoutFontsAChartIsAClearError() throws IOException {
    Path noFonts = Files.writeString(folder.resolve("fonts.conf"), "<fontconfig/>");
    HostProcess.Exit exit =
        HostProcess.run(
            Stream.concat(
                    Stream.of(
                        "env",
                        "FONTCONFIG_FILE=" + noFonts,
                        "JAVA_TOOL_OPTIONS=-Duser.home=" + folder),
                    HostProcess.jar(
                        "call",
                        "gms_analyze_results",
                        Json.write(ToolHarness.arguments("systemNodeId", CELL, "chart", true)),
                        "--demo",
                        "--state-dir",
                        folder.resolve("state").toString())
                        .stream())
                .toList(),
            "");
    assertThat(exit.code()).isEqualTo(1);
    assertThat(exit.out()).contains("capability_not_supported", "fontconfig");
  }
}
