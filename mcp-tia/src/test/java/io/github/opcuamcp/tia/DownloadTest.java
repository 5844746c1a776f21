package io.github.opcuamcp.tia;

import static io.github.opcuamcp.demo.tia.BridgeSimulator.answer;
import static io.github.opcuamcp.tia.Workbench.download;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import io.github.opcuamcp.core.settings.Permission;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DownloadTest {
  private static final String PLAN = "POST /plcs/PLC_1/download/plan";
  private static final String PLUG =
      "{\"name\":\"DQ\",\"position\":2,\"typeIdentifier\":\"" + Workbench.MODULE + "\"}";

  private final Path folder;
  private final Workbench bench;

  DownloadTest(@TempDir Path folder) {
    this.folder = folder;
    bench = new Workbench(folder).withPlc();
  }

  @AfterEach
  void close() {
    bench.close();
  }

  private String reason(Object... more) {
    return bench
        .stopsAt("download_approval", "tia_download", download(more))
        .get("reasonCode")
        .asText();
  }

  private static Object[] approved(String planHash) {
    return download("approved", true, "planHash", planHash);
  }

  @Test
  void aTokenWorksOnceForItsCallerAndArgumentsUntilItExpires() {
    String token = bench.planDownload();
    assertThat(token).matches("[0-9a-f]{48}").isNotEqualTo(bench.planDownload());
    assertThat(reason("planHash", token)).isEqualTo("not_approved");
    assertThat(reason("approved", true)).isEqualTo("unknown");
    assertThat(reason("approved", true, "planHash", "0".repeat(48))).isEqualTo("unknown");
    assertThat(reason("approved", true, "planHash", token, "allowUpgradeTargetDevice", true))
        .isEqualTo("plan_mismatch");
    assertThat(reason("approved", true, "planHash", token, "plc", "PLC_2"))
        .isEqualTo("plan_mismatch");
    assertThat(
            bench.tools.as("other").ok("tia_download", approved(token)).get("reasonCode").asText())
        .isEqualTo("unknown");
    assertThat(bench.questions).isEmpty();
    assertThat(bench.downloads()).isEmpty();

    assertThat(bench.ok("tia_download", approved(token)).get("configurations")).isNotEmpty();
    assertThat(reason("approved", true, "planHash", token)).isEqualTo("consumed");
    String late = bench.planDownload();
    bench.pass(Duration.ofMinutes(15));
    assertThat(reason("approved", true, "planHash", late)).isEqualTo("expired");
    assertThat(bench.downloads()).hasSize(1);
  }

  @Test
  void thePersonSeesThePlanAndANoBeatsTheFlag() {
    JsonNode plan = bench.ok("tia_download", download("dryRun", true, "hardware", true));
    bench.person = request -> false;
    assertThat(reason("approved", true, "hardware", true, "planHash", plan.get("planHash")))
        .isEqualTo("not_approved");
    assertThat(bench.questions.get(0).question())
        .contains(
            "plc PLC_1",
            "PN/IE, from Simulated adapter to 1 X1",
            "hardware:true",
            "allowUpgradeTargetDevice:false",
            plan.get("fingerprint").asText(),
            "hardwareCovered:true",
            Workbench.PROJECT);
    assertThat(bench.downloads()).isEmpty();
  }

  @Test
  void aPlanThatExpiresWhileThePersonReadsIsNotLoaded() {
    String token = bench.planDownload();
    bench.pass(Duration.ofMinutes(14));
    bench.person =
        request -> {
          bench.pass(Duration.ofMinutes(2));
          return true;
        };
    assertThat(reason("approved", true, "planHash", token)).isEqualTo("expired");
    assertThat(bench.downloads()).isEmpty();
  }

  @Test
  void hardwareThatChangesAfterTheYesIsStale() {
    String token = bench.planDownload();
    bench.person =
        request -> bench.bridge.engineerDoes("POST", "/devices/Station/plug", PLUG).has("name");
    bench.fails("plan_stale", "tia_download", approved(token));
    assertThat(reason("approved", true, "planHash", token)).isEqualTo("consumed");
    assertThat(bench.downloads()).isEmpty();
  }

  @Test
  void ourOwnEditOfASettingThatTheTreeDoesNotShowIsStale() {
    String device = bench.ok("tia_obj_roots").at("/result/1/handle").asText();
    String cpu =
        bench
            .ok("tia_obj_items", "handle", device, "composition", "DeviceItems")
            .at("/result/0/handle")
            .asText();
    String token = bench.planDownload();
    bench.ok(
        "tia_obj_set_attributes",
        "handle",
        cpu,
        "attributes",
        Map.of("PlcProtectionAccessLevel", "FullAccess"));
    bench.fails("plan_stale", "tia_download", approved(token));
    assertThat(bench.downloads()).isEmpty();
  }

  @Test
  void theBridgeRefusesChangedSoftwareAndAnUnapprovedUpgrade() {
    String token = bench.planDownload();
    bench.putFb("Late", "#On := TRUE;");
    bench.fails("plan_stale", "tia_download", approved(token));
    bench.bridge.requireUpgrade();
    assertThat(
            bench
                .fails(
                    "upgrade_target_device_required",
                    "tia_download",
                    approved(bench.planDownload()))
                .get("hint")
                .asText())
        .contains("may already be stopped");
    bench.ok(
        "tia_download",
        download(
            "approved",
            true,
            "allowUpgradeTargetDevice",
            true,
            "planHash",
            bench.planDownload("allowUpgradeTargetDevice", true)));
  }

  @Test
  void anUnreadableTreeIsSaidInPlanAndQuestionAndNeverPassesForUnchanged() {
    String covered = bench.planDownload();
    bench.bridge.misbehave("GET /devices/Station/tree", answer(404, "text/plain", ""));
    bench.fails("plan_stale", "tia_download", approved(covered));
    JsonNode plan = bench.ok("tia_download", download("dryRun", true));
    assertThat(plan.at("/plan/hardwareCovered")).isEqualTo(BooleanNode.FALSE);
    bench.ok("tia_download", approved(plan.get("planHash").asText()));
    assertThat(bench.questions.get(1).question()).contains("hardwareCovered:false");
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 500})
  void aLostOrBrokenTransferIsNeverRepeated(int status) {
    String token = bench.planDownload();
    bench.bridge.misbehave(
        "POST /plcs/PLC_1/download", answer(status, "application/json", "{\"sta"));
    bench.fails("outcome_unknown", "tia_download", approved(token));
    assertThat(reason("approved", true, "planHash", token)).isEqualTo("outcome_unknown");
    assertThat(bench.downloads()).hasSize(1);
    assertThat(bench.outcomes()).last().isEqualTo("unknown");
  }

  @Test
  void aLoadThatReportsErrorsIsAFailure() {
    String token = bench.planDownload();
    bench.bridge.misbehave(
        "POST /plcs/PLC_1/download",
        answer(200, "application/json", "{\"state\":\"Error\",\"errors\":1}"));
    bench.fails("download_failed", "tia_download", approved(token));
    assertThat(bench.outcomes()).last().isEqualTo("failed");
  }

  @Test
  void onlyAReadyPlanGivesAToken() {
    bench.fails("not_found", "tia_download", download("dryRun", true, "plc", "Nope"));
    bench.fails("not_found", "tia_download", download("dryRun", true, "pcInterfaceName", "Wi-Fi"));
    bench.putFb("Broken", "#Nope := 1;");
    bench.fails("plan_not_ready", "tia_download", download("dryRun", true));
    bench.bridge.misbehave(PLAN, answer(200, "application/json", "{\"ready\":true}"));
    bench.fails("plan_not_ready", "tia_download", download("dryRun", true));
    for (String body :
        List.of(
            "", "{\"error\":\"No route POST /plcs/PLC_1/download/plan\",\"kind\":\"not_found\"}")) {
      bench.bridge.misbehave(PLAN, answer(404, "application/json", body));
      bench.fails("serve_too_old", "tia_download", download("dryRun", true));
    }
    assertThat(bench.downloads()).isEmpty();
  }

  @Test
  void aSafetyProgramIsNeverLoaded() {
    String token = bench.planDownload();
    bench.bridge.engineerDoes(
        "POST", "/plcs/PLC_1/blocks/fb", "{\"name\":\"EStop\",\"language\":\"F_LAD\"}");
    bench.stopsAt("safety_signoff", "tia_download", approved(token));
    assertThat(
            bench
                .stopsAt("safety_signoff", "tia_download", download("dryRun", true))
                .has("planHash"))
        .isFalse();
    assertThat(bench.downloads()).isEmpty();
  }

  @Test
  void planningNeedsProjectAndLoadingNeedsDeploy() {
    try (var limited =
        new Workbench(folder, tia -> {}, core -> core.allow(Permission.PROJECT, Permission.PLANT))
            .withPlc()) {
      assertThat(
              limited
                  .fails("denied", "tia_download", approved(limited.planDownload()))
                  .get("hint")
                  .asText())
          .contains("--allow deploy");
      assertThat(limited.downloads()).isEmpty();
    }
  }
}
