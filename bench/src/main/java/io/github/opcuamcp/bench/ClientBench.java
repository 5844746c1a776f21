package io.github.opcuamcp.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.demo.tia.BridgeSimulator;
import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Our host and the Node server, both through the official TypeScript client, with the lab as the
 * plant.
 */
final class ClientBench {
  private ClientBench() {}

  static void run(Table table) throws IOException {
    try (Lab lab = Lab.start(Lab.defaultScenario(), 0);
        BridgeSimulator bridge = BridgeSimulator.start()) {
      JsonNode variable =
          lab.scenario().findParents("$role").stream()
              .filter(node -> node.get("$role").asText().equals("writable"))
              .findFirst()
              .orElseThrow();
      Path settings =
          Files.writeString(
              Processes.scratch().resolve("settings.yaml"),
              "{stateDir: ., profile: full, tiaBridge: '%s', servers: {lab: {url: '%s', securityMode: None}}}"
                  .formatted(bridge.url(), lab.url()));
      HostProcess.Exit exit =
          HostProcess.run(
              List.of(
                  "node",
                  Processes.root().resolve("bench/target/baseline/compare.mjs").toString(),
                  lab.url(),
                  lab.node("writable"),
                  variable.get("$value").asText(),
                  Processes.root().resolve("bin/opcua-mcp").toString(),
                  "--config",
                  settings.toString()),
              "");
      if (exit.code() != 0) {
        throw new IOException(exit.err());
      }
      JsonNode figures = Json.parse(exit.out());
      row(table, "Launch to the tool list", figures.get("list"), "ms", 0.4);
      row(table, "Launch to the first value", figures.get("firstValue"), "ms", 0.9);
      row(table, "Warm ReadValue", figures.get("read"), "ms", 0.8);
      row(table, "2,000 reads by 16 overlapping callers", figures.get("overlap"), "ms", 1);
      row(table, "Resident memory after 10,000 calls", figures.get("memory"), "MB", 1);
    }
  }

  private static void row(Table table, String work, JsonNode sides, String unit, double target) {
    table.atMost(
        work, sides.get("ours").asDouble(), "Node", sides.get("node").asDouble(), unit, target);
  }
}
