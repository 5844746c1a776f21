package io.github.opcuamcp.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.github.opcuamcp.core.json.Json;
import java.io.IOException;
import java.util.List;

/** How a walk of the address space grows with ten times the nodes. */
final class WalkBench {
  private WalkBench() {}

  static void run(Table table) throws Exception {
    try (var smallPlant = Processes.Plant.start(10_000);
        var largePlant = Processes.Plant.start(100_000);
        Pipe small = Pipe.ours(smallPlant.url());
        Pipe large = Pipe.ours(largePlant.url())) {
      // A new session has no index, so each round walks again. Connecting is not timed.
      Timing.Work reset =
          () -> {
            for (Pipe pipe : List.of(small, large)) {
              pipe.ask(Pipe.call("Disconnect"), "\"disconnected\":true");
              pipe.ask(Pipe.call("GetConnectionStatus"), "\"isConnected\":true");
            }
          };
      String find =
          Pipe.call(
              "FindNodes", "query", "group99 tag9999", "nodeId", "ns=2;s=Tags", "maxResults", 50);
      double[] millis =
          Timing.medians(
              2,
              7,
              reset,
              () -> small.ask(find, "\"complete\":true"),
              () -> large.ask(find, "\"complete\":true"),
              () -> browse(small, 10_100),
              () -> browse(large, 101_000));
      table.atMost(
          "FindNodes over 100,000 nodes, no index yet",
          millis[2],
          "10,000 nodes",
          millis[1],
          "ms",
          12);
      table.atMost(
          "BrowseAll of 100,000 nodes by cursor", millis[4], "10,000 nodes", millis[3], "ms", 12);
    }
  }

  private static void browse(Pipe pipe, int expected) throws IOException {
    int seen = 0;
    for (JsonNode cursor = NullNode.instance; !cursor.isMissingNode(); ) {
      JsonNode page =
          Json.parse(
                  pipe.ask(
                      Pipe.call(
                          "BrowseAll",
                          "nodeId",
                          "ns=2;s=Tags",
                          "maxResults",
                          2000,
                          "cursor",
                          cursor),
                      "totalReferences"))
              .at("/result/structuredContent");
      seen += page.get("totalReferences").asInt();
      cursor = page.path("cursor");
    }
    if (seen != expected) {
      throw new IllegalStateException("Browsed " + seen + " of " + expected);
    }
  }
}
