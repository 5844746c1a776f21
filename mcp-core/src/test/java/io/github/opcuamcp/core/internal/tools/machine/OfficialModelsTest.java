package io.github.opcuamcp.core.internal.tools.machine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.testkit.LabServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Machines and an alarm that node-opcua makes from the official NodeSets. */
@Tag("interop")
class OfficialModelsTest {
  static LabServer server;
  static ToolHarness tools;
  static JsonNode machines;

  @BeforeAll
  static void start(@TempDir Path state) throws IOException {
    server =
        LabServer.nodeOpcua(
            "--input-type=module",
            "-e",
            Resources.toString(
                Resources.getResource(OfficialModelsTest.class, "models.mjs"), UTF_8));
    tools =
        ToolHarness.of(
            Fixtures.core(
                Fixtures.writing(state)
                    .server(
                        ServerSettings.of("models", server.url())
                            .withSecurityMode(SecurityMode.NONE))));
    machines = tools.ok("DescribeMachines").get("machines");
  }

  @AfterAll
  static void stop() {
    server.close();
    tools.close();
  }

  private static List<String> facts(JsonNode json, String... pointers) {
    return Stream.of(pointers).map(at -> json.at(at).asText()).toList();
  }

  private static JsonNode machine(String name) {
    return machines
        .valueStream()
        .filter(each -> each.get("name").asText().equals(name))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void packMl() {
    assertThat(
            facts(
                machine("Packer"),
                "/state",
                "/mode",
                "/identification/tagId",
                "/counters/processed/0/Count",
                "/details/equipmentStarved",
                "/details/stopReason/Message"))
        .containsExactly("Suspended", "Produce", "PK-3", "812", "true", "No cartons");
  }

  @Test
  void robotics() {
    assertThat(
            facts(
                machine("Robot"),
                "/state",
                "/mode",
                "/job/tasks/0/program",
                "/details/motionDevices/0/serialNumber",
                "/details/safetyStates/0/protectiveStop"))
        .containsExactly("Executing", "AUTOMATIC_EXTERNAL", "Weld", "A-6", "true");
  }

  @Test
  void devicesAndMachinery() {
    assertThat(
            facts(
                machine("Valve"),
                "/state",
                "/identification/serialNumber",
                "/details/health",
                "/alarmCount"))
        .containsExactly("unknown", "V-9", "MAINTENANCE_REQUIRED", "0");
    assertThat(
            facts(
                machine("Mixer"),
                "/state",
                "/mode",
                "/identification/serialNumber",
                "/alarms/0/message"))
        .containsExactly("OutOfService", "Maintenance", "M-2", "Too hot");
  }

  @Test
  void everyResponseShowsInTheAlarm() {
    JsonNode state = tools.ok("ListAlarms").at("/alarms/0");
    for (List<String> step :
        List.of(
            List.of("comment", "/comment", "Looking"),
            List.of("shelve", "/suppressedOrShelved", "true"),
            List.of("unshelve", "/suppressedOrShelved", "false"),
            List.of("acknowledge", "/acknowledged", "true"),
            List.of("confirm", "/confirmed", "true"))) {
      JsonNode reply =
          tools.ok(
              "RespondToAlarm",
              "conditionId",
              state.get("conditionId"),
              "eventIdBase64",
              state.get("eventIdBase64"),
              "action",
              step.get(0),
              "comment",
              "Looking",
              "seconds",
              step.get(0).equals("shelve") ? 60 : null);
      state = reply.get("state");
      assertThat(state.at(step.get(1)).asText()).as("%s", reply).isEqualTo(step.get(2));
    }
  }
}
