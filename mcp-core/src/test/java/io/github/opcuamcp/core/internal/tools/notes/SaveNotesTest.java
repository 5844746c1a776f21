package io.github.opcuamcp.core.internal.tools.notes;

import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.CallContext;
import io.github.opcuamcp.core.session.Clearance;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SaveNotesTest {
  @TempDir Path state;
  private final FakeServer server = new FakeServer();

  private ToolHarness tools(boolean agrees) {
    return ToolHarness.of(
        ToolSet.builder()
            .add(new CorePack())
            .lend(server.lend("line1"))
            .approver(request -> agrees)
            .settings(CoreSettings.builder().stateDir(state).build()));
  }

  @BeforeEach
  void plant() {
    var unused =
        server
            .nodes()
            .variable(
                server.nodes().object(NodeIds.ObjectsFolder, "Line"), "N7_0", NodeIds.Int32, 5);
  }

  private static JsonNode entry(String keys) {
    return ToolHarness.json("[{\"node\": \"Line/N7_0\", " + keys + "}]");
  }

  @Test
  void laterCallsUseWhatWasSaved() throws IOException {
    try (var tools = tools(true)) {
      tools.ok(
          "SaveNotes",
          "variables",
          entry(
              "\"names\": [\"filler state\"], \"labels\": {\"5\": \"Running\"}, \"unit\": \"x\""));
      assertEquals(
          "filler state",
          tools.ok("FindNodes", "query", "filler").at("/matches/0/plantNote").asText());
      assertEquals("Running", tools.ok("ReadValue", "nodeId", "/Line/N7_0").path("label").asText());
      assertEquals(
          "x",
          tools.ok("ReadValues", "nodeIds", List.of("/Line/N7_0")).at("/results/0/unit").asText());
      assertTrue(Files.readString(state.resolve("audit.jsonl")).contains("SaveNotes"));
      Files.writeString(state.resolve("notes.yaml"), "version: 1\nshifst: {}");
      assertEquals("Running", tools.ok("ReadValue", "nodeId", "/Line/N7_0").path("label").asText());
      assertTrue(
          tools
              .fails(ErrorKind.RESULT_DOMAIN, "SaveNotes", "shifts", Map.of("a", "06:00"))
              .toString()
              .contains("line 2"));
    }
  }

  @Test
  void savesNothingThatIsWrongOrDeclined() {
    try (var tools = tools(false)) {
      tools.fails(
          ErrorKind.INVALID_ARGUMENT,
          "SaveNotes",
          "variables",
          ToolHarness.json("[{\"node\": \"Line\"}]"));
      assertTrue(
          tools
              .fails(
                  ErrorKind.INVALID_ARGUMENT,
                  "SaveNotes",
                  "variables",
                  entry("\"kind\": \"countr\""))
              .toString()
              .contains("Did you mean counter?"));
      tools.fails(ErrorKind.DENIED, "SaveNotes", "variables", entry("\"unit\": \"x\""));
      assertFalse(Files.exists(state.resolve("notes.yaml")));
    }
  }

  @Test
  void aUserNeedsThePermissionAndForShiftsEveryServer() {
    try (var tools = tools(true)) {
      user(tools, "line1", "record")
          .fails(ErrorKind.DENIED, "SaveNotes", "variables", entry("\"unit\": \"x\""));
      user(tools, "line1", "notes").ok("SaveNotes", "variables", entry("\"unit\": \"x\""));
      user(tools, "line1", "notes")
          .fails(ErrorKind.DENIED, "SaveNotes", "shifts", Map.of("a", "06:00"));
      user(tools, "line1", "notes")
          .fails(ErrorKind.DENIED, "SaveNotes", "signals", Map.of("a", "= {X}@lab"));
      user(tools, "*", "notes").ok("SaveNotes", "shifts", Map.of("a", "06:00"));
    }
  }

  private static ToolHarness user(ToolHarness tools, String server, String allow) {
    return tools.with(
        CallContext.of(
            Clearance.caller("ann", List.of(new Clearance.Grant(Set.of(server), Set.of(allow))))));
  }

  @Test
  void twoWritersLoseNothing() throws IOException {
    try (var one = tools(true);
        var other = tools(true)) {
      IntStream.range(10, 22)
          .parallel()
          .forEach(
              hour ->
                  (hour % 2 == 0 ? one : other)
                      .ok("SaveNotes", "shifts", Map.of("s" + hour, hour + ":00")));
      assertEquals(
          12,
          Files.readAllLines(state.resolve("notes.yaml")).stream()
              .filter(line -> line.contains(":00"))
              .count());
    }
  }
}
