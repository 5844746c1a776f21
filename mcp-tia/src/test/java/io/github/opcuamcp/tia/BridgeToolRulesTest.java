package io.github.opcuamcp.tia;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.Binder;
import com.google.inject.Guice;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.testkit.ToolHarness;
import io.github.opcuamcp.testkit.ToolRules;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BridgeToolRulesTest implements ToolRules {
  @TempDir Path folder;

  @Override
  public ToolSet.Builder packs() {
    return ToolSet.builder()
        .add(new TiaPack())
        .add(new TiaPack())
        .settings(CoreSettings.builder().stateDir(folder).build());
  }

  @Test
  void worksInAnInjectorThatDemandsExplicitBindings() {
    try (ToolSet tools =
        Guice.createInjector(packs().module(), Binder::requireExplicitBindings)
            .getInstance(ToolSet.class)) {
      // The 77 named tools of the original, and our drift, show, diff, xref, outline and explain.
      assertThat(tools.tools()).hasSize(83);
    }
  }

  @Test
  void readOnlyModeOffersNoToolThatChanges() {
    TiaSettings settings =
        TiaSettings.builder().environment(Map.of("TIA_MCP_MODE", "read-only")).build();
    try (ToolSet tools = packs().replace(TiaSettings.class, settings).build()) {
      assertThat(tools.tools())
          .allMatch(tool -> tool.spec().effect() == Effect.READ)
          .extracting(tool -> tool.spec().name())
          .contains("tia_plcs", "tia_guide", "tia_job_status");
    }
  }

  @Test
  void theGuideHasNineTopicsAndNamesOnlyToolsThatExist() {
    try (ToolHarness harness = ToolHarness.of(packs())) {
      String toc = harness.ok("tia_guide").get("text").asText();
      String full = harness.ok("tia_guide", "topic", "full").get("text").asText();
      for (String topic :
          List.of(
              "brief",
              "gates-guards",
              "gui-gates",
              "gotchas",
              "pipeline",
              "recipes",
              "spec-format")) {
        assertThat(toc).contains("`" + topic + "`");
        assertThat(full).contains(harness.ok("tia_guide", "topic", topic).get("text").asText());
      }
      assertThat(
              Pattern.compile("`(tia_\\w*[a-z])`")
                  .matcher(full)
                  .results()
                  .map(found -> found.group(1)))
          .isSubsetOf(harness.tools().tools().stream().map(tool -> tool.spec().name()).toList());
      String example = full.substring(full.indexOf("```json") + 7, full.lastIndexOf("```"));
      assertThat(
              harness.ok("tia_spec_validate", "spec", Json.parse(example)).get("valid").asBoolean())
          .isTrue();
    }
  }

  @Test
  void settingsComeFromTheEnvironmentAndBadOnesAreNamed() {
    TiaSettings settings =
        TiaSettings.builder()
            .environment(
                Map.of(
                    "TIA_API_BASE",
                    "http://vm.test:5001/",
                    "TIA_SOFT_DEADLINE_MS",
                    "60000",
                    "TIA_PLAN_TTL_MS",
                    " 1000 ",
                    "TIA_API_TIMEOUT_MS",
                    ""))
            .build();
    assertThat(settings.bridge()).isEqualTo("http://vm.test:5001/");
    assertThat(List.of(settings.softDeadline(), settings.planTtl(), settings.timeout()))
        .containsExactly(Duration.ofSeconds(25), Duration.ofSeconds(1), Duration.ofSeconds(15));
    Map.of(
            "TIA_API_BASE",
            "vm.test:5000",
            "TIA_API_TIMEOUT_MS",
            "15s",
            "TIA_SLOW_TIMEOUT_MS",
            "0",
            "TIA_MCP_MODE",
            "readonly")
        .forEach(
            (name, value) ->
                assertThatThrownBy(() -> TiaSettings.builder().environment(Map.of(name, value)))
                    .hasMessageStartingWith(name + " must"));
    assertThatThrownBy(() -> TiaSettings.builder().bridge("http://me:secret@vm.test"))
        .hasMessageNotContaining("secret");
    assertThatThrownBy(() -> TiaSettings.builder().route("tia_plc", "GET /x"))
        .hasMessageContaining("Did you mean tia_plcs?");
    assertThatThrownBy(() -> TiaSettings.builder().route("tia_plcs", "/plcs"))
        .hasMessageContaining("method");
    assertThatThrownBy(() -> TiaSettings.builder().route("tia_plc_tags", "GET /{device}/tags"))
        .hasMessageContaining("[plc]");
  }
}
