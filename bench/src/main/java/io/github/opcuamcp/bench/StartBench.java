package io.github.opcuamcp.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;

/**
 * From launching a process to its first answers, and the size of what every conversation pays for.
 */
final class StartBench {
  private StartBench() {}

  static void run(Table table) throws Exception {
    try (var plant = Processes.Plant.start(0)) {
      String read = Pipe.call("ReadValue", "nodeId", "ns=2;s=Line1.Oven.Setpoint");
      double[][] millis = new double[4][Timing.ROUNDS];
      for (int round = -2; round < Timing.ROUNDS; round++) {
        for (int side = 0; side < 2; side++) {
          long start = System.nanoTime();
          try (Pipe pipe =
              side == 0
                  ? Pipe.ours(plant.url(), "--profile", "full")
                  : Pipe.baseline(plant.url())) {
            pipe.send("tools/list", "{}");
            pipe.receive("ReadValue");
            millis[side][Math.max(0, round)] = (System.nanoTime() - start) / 1e6;
            pipe.ask(read, "\"value\":180");
            millis[2 + side][Math.max(0, round)] = (System.nanoTime() - start) / 1e6;
          }
        }
      }
      table.atMost(
          "Launch to the tools/list reply, profile full",
          Timing.median(millis[0]),
          "Node",
          Timing.median(millis[1]),
          "ms",
          0.5);
      table.atMost(
          "Launch to the first value read",
          Timing.median(millis[2]),
          "Node",
          Timing.median(millis[3]),
          "ms",
          0.9);
      try (Pipe pipe = Pipe.ours(plant.url())) {
        pipe.send("tools/list", "{}");
        JsonNode tools = Json.parse(pipe.receive("ReadValue")).at("/result/tools");
        int bytes =
            tools
                .valueStream()
                .mapToInt(
                    tool ->
                        Json.byteLength(
                            Json.write(
                                ((ObjectNode) tool).retain("name", "description", "inputSchema"))))
                .sum();
        table.row(
            "tools/list of the default profile: names, descriptions, input schemas",
            tools.size() + " tools, " + Table.figure(bytes / 1000.0) + " kB",
            "",
            "",
            "at most 40 tools, 40 kB",
            tools.size() <= 40 && bytes <= 40_000);
      }
    }
  }
}
