package io.github.opcuamcp.core;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.ApprovalMode;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Core's tools with their state in a test's own folder. */
public final class Fixtures {
  private Fixtures() {}

  public static CoreSettings.Builder settings(Path state) {
    return CoreSettings.builder().stateDir(state);
  }

  public static CoreSettings.Builder writing(Path state) {
    return settings(state).allow(Permission.PLANT).approval(ApprovalMode.OFF);
  }

  public static ToolSet.Builder core(CoreSettings.Builder settings) {
    return ToolSet.builder().add(new CorePack()).settings(settings.build());
  }

  public static ToolHarness on(FakeServer server, CoreSettings.Builder settings) {
    return ToolHarness.of(core(settings).lend(server.lend("fake")));
  }

  public static List<JsonNode> audit(Path state) throws IOException {
    return Files.readAllLines(state.resolve("audit.jsonl")).stream().map(Json::parse).toList();
  }
}
