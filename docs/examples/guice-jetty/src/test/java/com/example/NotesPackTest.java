package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import io.github.opcuamcp.testkit.ToolRules;
import java.io.IOException;
import java.nio.file.Path;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NotesPackTest implements ToolRules {
  @Override
  public ToolSet.Builder packs() {
    return ToolSet.builder().add(new NotesPack());
  }

  @Test
  void aValueIsNoted(@TempDir Path folder) throws IOException {
    var server = new FakeServer();
    server.nodes().variable(NodeIds.ObjectsFolder, "Level", NodeIds.Double, 1.5);
    CoreSettings settings = CoreSettings.builder().transferRoot(folder.toRealPath()).build();
    try (var tools = ToolHarness.of(packs().settings(settings).lend(server.lend("fake")))) {
      tools.ok("note_value", "nodeId", "ns=1;s=Level");
      tools.fails("service", "note_value", "nodeId", "ns=1;s=Missing");
    }
    assertThat(folder.resolve("note.json")).hasContent("1.5");
  }
}
