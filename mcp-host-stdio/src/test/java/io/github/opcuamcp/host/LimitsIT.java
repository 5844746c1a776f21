package io.github.opcuamcp.host;

import static io.github.opcuamcp.testkit.ToolHarness.arguments;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.HostProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** At and past the stated limits, in a heap of 128 MB. {@link StdioIT} has those of a line. */
class LimitsIT {
  static final String NODE = DemoPlant.node("Bench.Byte");
  static DemoPlant plant;
  static HostProcess host;

  @BeforeAll
  static void start(@TempDir Path state) {
    plant = DemoPlant.start();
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
