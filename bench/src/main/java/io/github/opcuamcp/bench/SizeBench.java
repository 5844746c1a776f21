package io.github.opcuamcp.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.HostProcess;
import java.io.IOException;

/** The size of what every conversation pays for. */
final class SizeBench {
  private SizeBench() {}

  static void run(Table table) throws IOException {
    JsonNode tools =
        Json.parse(
                HostProcess.run("tools", "--json", "--state-dir", Processes.scratch().toString())
                    .out())
            .get("tools");
    int bytes =
        tools
            .valueStream()
            .mapToInt(
                tool ->
                    Json.utf8(((ObjectNode) tool).retain("name", "description", "inputSchema"))
                        .length)
            .sum();
    table.row(
        "tools/list of the default profile: names, descriptions, input schemas",
        tools.size() + " tools, " + Table.figure(bytes / 1000.0) + " kB",
        "",
        "",
        "at most 50 tools, 48 kB",
        tools.size() <= 50 && bytes <= 48_000);
  }
}
