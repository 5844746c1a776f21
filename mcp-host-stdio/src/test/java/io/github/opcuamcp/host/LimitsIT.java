package io.github.opcuamcp.host;

import static io.github.opcuamcp.testkit.ToolHarness.arguments;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.demo.plant.PlantOptions;
import io.github.opcuamcp.testkit.HostProcess;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** At and past the stated limits, in a heap of 128 MB. {@link StdioIT} has those of a line. */
class LimitsIT {
  static final String NODE = DemoPlant.node("Bench.Byte");
  static DemoPlant plant;
  static HostProcess host;

  @BeforeAll
  static void start(@TempDir Path state) {
    plant = DemoPlant.start(PlantOptions.DEFAULT.withExtraTags(3000));
    var large = plant.namespace().folder(NodeIds.ObjectsFolder, "Large");
    for (int size : List.of(200_000, 600_000)) {
      var wave = new Double[size];
      Arrays.fill(wave, 0.5);
      plant.namespace().variable(large, "Wave" + size, NodeIds.Double, wave);
    }
    host = HostProcess.serve(state, "--max-reply-bytes", "4000000");
    connect("plant");
  }

  @AfterAll
  static void stop() {
    host.close();
    plant.close();
  }

  @Test
  void aListHasAtMostTenThousandItems() {
    assertThat(
            host.ok("ReadValues", "nodeIds", nCopies(10_000, NODE), "sessionName", "plant")
                .get("results"))
        .hasSize(10_000);
    assertThat(
            host.fails("invalid_argument", "ReadValues", "nodeIds", nCopies(10_001, NODE))
                .get("message")
                .asText())
        .contains("at most 10000 items");
  }

  @Test
  void aCallerHasAtMostThirtyTwoSessions() {
    for (int i = 1; i < 32; i++) {
      connect("s" + i);
    }
    host.fails("limit_exceeded", "Connect", "endpointUrl", plant.url(), "name", "another");
    host.ok("Disconnect", "name", "s1");
    connect("another");
  }

  private static void connect(String name) {
    host.ok("Connect", "endpointUrl", plant.url(), "securityMode", "None", "name", name);
  }

  @Test
  void anArrayBeyondTheHeapIsPassedOverAndItsNeighboursAreRead() {
    String huge = DemoPlant.node("Large.Wave600000");
    JsonNode results =
        host.ok("ReadValues", "nodeIds", List.of(huge, NODE), "sessionName", "plant")
            .get("results");
    assertThat(results.findValuesAsText("statusCode"))
        .containsExactly("BadResponseTooLarge", "Good");
    assertThat(results.at("/1/value").asInt()).isEqualTo(255);
    assertThat(
            host.ok(
                    "ReadValue",
                    "nodeId",
                    huge,
                    "indexRange",
                    "599998:599999",
                    "sessionName",
                    "plant")
                .get("value"))
        .hasToString("[0.5,0.5]");
  }

  @Test
  @Tag("interop")
  void noMixOfSmallCallsWithLargeAnswersExhaustsTheHeap() {
    String fits = DemoPlant.node("Large.Wave200000");
    String huge = DemoPlant.node("Large.Wave600000");
    List<JsonNode> calls =
        List.of(
            call("ReadValue", "nodeId", fits),
            call("ReadValues", "nodeIds", List.of(fits, huge)),
            call("ReadTree", "nodeId", DemoPlant.node("Large")),
            call("ReadTree", "nodeId", DemoPlant.node("Tags")),
            call("BrowseAll", "nodeId", DemoPlant.node("Tags")),
            call(
                "CompareValues",
                "a",
                arguments("nodeId", DemoPlant.node("Large")),
                "b",
                arguments("nodeId", DemoPlant.node("Large"))),
            call(
                "read_opcua_history",
                "node_id",
                DemoPlant.node("Line2.Oven.Temperature"),
                "start_time",
                "-72h",
                "num_values",
                10_000));
    List<CompletableFuture<JsonNode>> replies =
        IntStream.range(0, 4 * calls.size())
            .mapToObj(i -> host.request("tools/call", calls.get(i % calls.size())))
            .toList();
    assertThat(replies)
        .map(
            reply ->
                HostProcess.text(reply.join().get("result")).path("message").asText("answered"))
        .containsOnly("answered");
  }

  private static JsonNode call(String tool, Object... keysAndValues) {
    return arguments(
        "name",
        tool,
        "arguments",
        arguments(keysAndValues)
            .put(tool.contains("history") ? "session_name" : "sessionName", "plant"));
  }

  @Test
  void aFloodOfTheLargestCallsIsAnsweredOrToldToWait() {
    JsonNode read =
        arguments(
            "name",
            "ReadValues",
            "arguments",
            arguments("nodeIds", nCopies(10_000, NODE), "sessionName", "plant"));
    List<CompletableFuture<JsonNode>> replies =
        Stream.generate(() -> host.request("tools/call", read)).limit(48).toList();
    assertThat(
            replies.stream()
                .map(
                    reply ->
                        HostProcess.text(reply.join().get("result"))
                            .path("kind")
                            .asText("answered")))
        .contains("answered")
        .isSubsetOf("answered", "busy");
  }
}
