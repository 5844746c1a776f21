package io.github.opcuamcp.tia;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.settings.ApprovalMode;
import io.github.opcuamcp.demo.tia.BridgeSimulator;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LifecycleTest {
  private static final String THEIRS = "D:\\Plant\\Press.ap21";

  private final Path folder;
  private final Workbench bench;

  LifecycleTest(@TempDir Path folder) {
    this.folder = folder;
    // Closing an engineer's project needs a person even where approvals are switched off.
    bench = new Workbench(folder, tia -> {}, core -> core.approval(ApprovalMode.OFF));
    bench.person = request -> false;
  }

  @AfterEach
  void close() {
    bench.close();
  }

  @Test
  void anEngineersProjectIsClosedOnlyWithAYes() {
    bench.bridge.engineerOpens(THEIRS);
    assertThat(
            bench
                .stopsAt(
                    "close_project", "tia_project_create", "directory", "C:\\Work", "name", "Line")
                .get("closes")
                .asText())
        .isEqualTo(THEIRS);
    bench.stopsAt("close_project", "tia_connect", "projectPath", Workbench.PROJECT);
    assertThat(bench.changesSent()).isEmpty();
    assertThat(bench.questions.get(0).question()).contains(THEIRS, "Unsaved work");

    assertThat(
            bench
                .ok("tia_connect", "projectPath", THEIRS.toLowerCase(Locale.ROOT))
                .get("alreadyOpen")
                .asBoolean())
        .isTrue();
    List.of("tia_project_close", "tia_disconnect", "tia_show_ui")
        .forEach(tool -> bench.stopsAt("close_project", tool));
    assertThat(bench.changesSent()).containsExactly("POST /connect");

    bench.person = request -> true;
    assertThat(
            bench
                .ok("tia_project_create", "directory", "C:\\Work", "name", "Line")
                .at("/closedForeign/0")
                .asText())
        .isEqualTo(THEIRS);
  }

  @Test
  void ourOwnProjectIsClosedWithoutAskingButNotByAnotherCaller() {
    bench.withPlc().ok("tia_project_create", "directory", "C:\\Next", "name", "Next");
    bench.fails("conflict", "tia_project_create", "directory", "C:\\Next", "name", "Again");
    bench.ok("tia_connect", "projectPath", Workbench.PROJECT);
    assertThat(bench.questions).isEmpty();
    assertThat(bench.tools.as("other").ok("tia_project_close").get("gate").asText())
        .isEqualTo("close_project");
    assertThat(bench.ok("tia_project_close").get("portalKept").asBoolean()).isTrue();
  }

  @Test
  void aYesDoesNotCoverAProjectThatWasOpenedAfterIt() {
    bench.bridge.engineerOpens(THEIRS);
    bench.person =
        request ->
            bench
                .bridge
                .engineerDoes(
                    "POST", "/project/create", "{\"directory\":\"E:/\",\"name\":\"Urgent\"}")
                .isObject();
    bench.fails("denied", "tia_project_create", "directory", "C:\\Work", "name", "Line");
    assertThat(bench.changesSent()).isEmpty();
  }

  @Test
  void aBridgeThatCannotTellWhatIsOpenNeedsAPersonToo() {
    bench.bridge.misbehave("GET /instances", BridgeSimulator.answer(404, "text/plain", ""));
    bench.stopsAt("close_project", "tia_project_create", "directory", "C:\\Work", "name", "Line");
  }

  @Test
  void severalInstancesAreRefusedWithTheChoices() {
    bench.bridge.engineerOpens("D:\\Plant\\Oven.ap21");
    bench.bridge.engineerOpens(THEIRS);
    assertThat(
            bench
                .fails("ambiguous_instance", "tia_connect")
                .at("/details/choices")
                .findValuesAsText("projectPath"))
        .containsExactly("D:\\Plant\\Oven.ap21", THEIRS);
    bench.fails("ambiguous_instance", "tia_start");
    bench.fails("ambiguous_instance", "tia_connect", "projectPath", Workbench.PROJECT);
    bench.fails(
        "ambiguous_instance", "tia_project_create", "directory", "C:\\Work", "name", "Line");
    assertThat(bench.changesSent()).isEmpty();
    bench.ok("tia_connect", "projectPath", THEIRS);
    assertThat(bench.ok("tia_project_info").get("path").asText()).isEqualTo(THEIRS);
  }

  @Test
  void noChangeGoesToAProjectThatWasSwitchedBehindOurBack() {
    bench
        .withPlc()
        .bridge
        .engineerDoes("POST", "/project/create", "{\"directory\":\"E:/\",\"name\":\"Urgent\"}");
    bench.fails("binding_conflict", "tia_subnet_create", "name", "Net");
    assertThat(bench.changesSent()).isEmpty();
    bench.ok("tia_connect");
    bench.ok("tia_subnet_create", "name", "Net");
    bench.stopsAt("close_project", "tia_project_close");
  }

  @Test
  void theTrustDialogIsHandedOffWithoutARetry() {
    try (var waiting =
        new Workbench(folder, tia -> tia.connectTimeout(Duration.ofSeconds(1)), core -> {})) {
      waiting.bridge.engineerDoes(
          "POST", "/project/create", "{\"directory\":\"C:/Work\",\"name\":\"Line\"}");
      waiting.bridge.engineerDoes("POST", "/disconnect", "{}");
      Runnable click = waiting.bridge.showTrustDialog();
      String token =
          waiting
              .stopsAt("trust_dialog", "tia_connect", "projectPath", Workbench.PROJECT)
              .get("resumeToken")
              .asText();
      waiting.stopsAt("trust_dialog", "tia_connect", "projectPath", Workbench.PROJECT);
      assertThat(waiting.changesSent()).containsExactly("POST /connect");

      click.run();
      assertThat(
              waiting
                  .ok("tia_connect", "projectPath", Workbench.PROJECT, "resumeToken", token)
                  .get("alreadyOpen")
                  .asBoolean())
          .isTrue();
      waiting.ok("tia_project_close");
      assertThat(waiting.questions).isEmpty();
    }
  }

  @Test
  void aSlowOpenIsOneJobForOneProject() {
    try (var slow =
        new Workbench(folder, tia -> tia.softDeadline(Duration.ofMillis(1)), core -> {})) {
      slow.bridge.engineerOpens(THEIRS);
      slow.bridge.openingTakes(Duration.ofMinutes(1));
      String job = slow.ok("tia_connect", "projectPath", THEIRS).get("jobId").asText();
      assertThat(
              slow.ok(
                      "tia_connect",
                      "projectPath",
                      "d:/plant/press.ap21",
                      "withUserInterface",
                      true)
                  .get("jobId")
                  .asText())
          .isEqualTo(job);
      slow.fails("busy", "tia_connect", "projectPath", Workbench.PROJECT);
    }
  }
}
