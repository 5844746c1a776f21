package io.github.opcuamcp.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.history.HistoryPack;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.LabServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A controller's odd values, on asyncua, read from the recording as they do live. */
@Tag("interop")
class RecordedHabitsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "polled_only_when_watched, lazy, Good",
    "subscriptions_used_up, plain, Good",
    "empty_matrix, matrix, BadDecodingError",
    "latin1_text, recipe, Good",
    "s7_date_and_time, stamp, Good",
    "s7_structures, dtl, Good",
    "s7_structures, udt, Good",
    "s7_simple_types, time, Good"
  })
  void aRecordedValueReadsAsItDoesLive(String habit, String role, String status) {
    try (LabServer server = LabServer.habit(habit);
        ToolHarness tools =
            ToolHarness.of(
                ToolSet.builder()
                    .add(new CorePack())
                    .add(new HistoryPack())
                    .add(
                        new RecorderPack(RecorderSettings.inFolder(folder.resolve("kept")).build()))
                    .settings(
                        CoreSettings.builder()
                            .stateDir(folder)
                            .server(
                                ServerSettings.of("plc", server.url())
                                    .withSecurityMode(SecurityMode.NONE))
                            .build()))) {
      tools.tools().start();
      String node = server.node(role);
      tools.ok("start_recording", "node_ids", List.of(node), "duration_seconds", 60);
      Eventually.holds(
          () -> {
            JsonNode live = tools.ok("ReadValues", "nodeIds", List.of(node)).at("/results/0");
            JsonNode kept =
                tools.ok("read_opcua_history", "node_id", node, "source", "recorder").get("result");
            assertThat(live.get("statusCode").asText()).isEqualTo(status);
            assertThat(kept)
                .as("%s", live)
                .anyMatch(
                    sample ->
                        sample.get("status").asText().equals(status)
                            && sample.get("value").equals(live.get("value"))
                            && sample.path("label").equals(live.path("label")));
          });
    }
  }
}
