package io.github.opcuamcp.core.internal.tools.observe;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchBelowTest {
  @TempDir Path state;
  final FakeServer server = new FakeServer();
  final NodeId rack = server.nodes().object(NodeIds.ObjectsFolder, "Rack");

  @Test
  void theInputThatMovesIsNamedByItsPath() {
    NodeId card = server.nodes().object(rack, "Card");
    List<NodeId> inputs =
        IntStream.range(0, 200)
            .mapToObj(i -> server.nodes().variable(card, "In" + i, NodeIds.Int32, 0))
            .toList();
    var reads = new AtomicInteger();
    server.on(
        ReadRequest.class,
        request -> {
          server.nodes().set(inputs.get(150), AttributeId.Value, reads.incrementAndGet());
          return server.nodes().read(request);
        });
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      JsonNode reply = tools.ok("WatchValues", "below", "Rack", "durationSeconds", 2);
      assertThat(reply.get("variablesWatched").asInt()).isEqualTo(200);
      assertThat(reply.get("changes").findValuesAsText("path")).containsOnly("Card/In150");
      assertThat(reply.get("initialValues").findValuesAsText("path")).containsExactly("Card/In150");
    }
  }

  @Test
  void noVariablesAndTooManyAreRefused() {
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      tools.fails("invalid_argument", "WatchValues");
      tools.fails("invalid_argument", "WatchValues", "below", "Rack");
      IntStream.range(0, 257)
          .forEach(i -> server.nodes().variable(rack, "In" + i, NodeIds.Int32, 0));
      tools.fails(
          "invalid_argument", "WatchValues", "below", "Rack", "nodeIds", List.of("Rack/In1"));
      tools.fails("limit_exceeded", "WatchValues", "below", "Rack");
    }
  }
}
