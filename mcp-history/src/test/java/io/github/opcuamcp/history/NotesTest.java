package io.github.opcuamcp.history;

import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.call.CallContext;
import io.github.opcuamcp.core.session.Clearance;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NotesTest {
  @TempDir Path folder;
  private static final String NOTES =
      """
    version: 1
    servers:
      mock:
        variables:
          - {node: ns=1;s=State, names: [filler state, ns=1;s=Power], labels: {1: Running}}
          - {node: ns=1;s=Power, names: [power], unit: kW}
    signals:
      twice: "= {power}@mock * 2"
      elsewhere: "= {X}@lab"
    """;

  private ToolHarness tools() throws IOException {
    Files.writeString(folder.resolve("n.yaml"), NOTES);
    return new MockPlant()
        .sampled("State", NodeIds.Int32, 60, i -> i / 30)
        .sampled("Power", NodeIds.Double, 60, i -> 21.5)
        .tools(folder, settings -> settings.notes(folder.resolve("n.yaml")));
  }

  private static Object[] of(String name) {
    return new Object[] {
      "node_id", name, "start_time", MockArchive.at(0), "end_time", MockArchive.at(59)
    };
  }

  private static void holds(JsonNode reply, String text) {
    assertTrue(reply.toString().contains(text), reply::toString);
  }

  @Test
  void namesLeadToNodesAndFormulas() throws IOException {
    try (var tools = tools()) {
      holds(tools.ok("summarize_history", of("Filler State")), "Running");
      holds(tools.ok("summarize_history", of("twice")), "\"mean\":43");
      holds(tools.ok("summarize_history", of("ns=1;s=Power")), "\"kW\"");
      holds(
          tools.fails(ErrorKind.INVALID_ARGUMENT, "summarize_history", of("filer state")),
          "Did you mean filler state");
    }
  }

  @Test
  void aBrokenFileIsToldAndTheLastGoodOneHolds() throws IOException {
    try (var tools = tools()) {
      tools.ok("summarize_history", of("power"));
      Files.writeString(folder.resolve("n.yaml"), NOTES.replace("unit", "unti"));
      JsonNode reply = tools.ok("summarize_history", of("power"));
      holds(reply, "line 6");
      holds(reply, "\"kW\"");
    }
  }

  @Test
  void aUserLearnsNothingOfAnotherServersSignal() throws IOException {
    try (var tools = tools()) {
      ToolHarness user =
          tools.with(
              CallContext.of(
                  Clearance.caller("ann", List.of(new Clearance.Grant(Set.of("mock"), Set.of())))));
      user.ok("summarize_history", of("twice"));
      assertFalse(
          user.fails(ErrorKind.INVALID_ARGUMENT, "summarize_history", of("elsewhere"))
              .toString()
              .contains("lab"));
    }
  }
}
