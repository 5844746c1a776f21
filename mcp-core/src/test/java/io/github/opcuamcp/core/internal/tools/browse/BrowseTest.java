package io.github.opcuamcp.core.internal.tools.browse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseDescription;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseNextRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseNextResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseResult;
import org.eclipse.milo.opcua.stack.core.types.structured.Range;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrowseTest {
  @TempDir Path state;
  final FakeServer server = new FakeServer();
  final FakeAddressSpace nodes = server.nodes();

  private void folders(int count, int children) {
    for (int i = 0; i < count; i++) {
      NodeId folder = nodes.object(NodeIds.ObjectsFolder, "F" + i);
      IntStream.range(0, children)
          .forEach(child -> nodes.variable(folder, "V" + child, NodeIds.Int32, child));
    }
  }

  private static List<String> paths(JsonNode reply) {
    return reply.findValuesAsText("browsePath");
  }

  @Test
  void cursorsGiveEveryReferenceOnceAcrossPagesBudgetsAndRestarts() {
    folders(12, 25);
    nodes.page(7, 2);
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state).maxReplyBytes(8000))) {
      JsonNode page = tools.ok("BrowseAll");
      List<String> ids = new ArrayList<>(page.findValuesAsText("nodeId"));
      while (!page.get("complete").asBoolean()) {
        if (ids.size() % 2 == 0) {
          server.restart();
        }
        page = tools.ok("BrowseAll", "cursor", page.get("cursor"));
        ids.addAll(page.findValuesAsText("nodeId"));
      }
      assertThat(ids).hasSize(12 + 12 * 25).doesNotHaveDuplicates();
      assertThat(nodes.openContinuationPoints()).isZero();
    }
  }

  @Test
  void aCursorIsRefusedOnceTheNodesBeforeItHaveChanged() {
    folders(2, 5);
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      JsonNode cursor = tools.ok("BrowseAll", "maxResults", 4).get("cursor");
      nodes.object(NodeIds.ObjectsFolder, "New");
      server.restart();
      tools.fails("invalid_argument", "BrowseAll", "cursor", cursor);
    }
  }

  @Test
  void aCycleEndsAndALevelCostsOneRequest() {
    folders(50, 2);
    nodes.reference(new NodeId(1, "F0.V0"), NodeIds.Organizes, NodeIds.ObjectsFolder);
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      JsonNode reply = tools.ok("BrowseAll", "maxDepth", 64, "maxResults", 1000);
      assertThat(reply.get("totalReferences").asInt()).isEqualTo(151);
      assertThat(reply.get("complete").asBoolean()).isTrue();
      assertThat(server.requests(BrowseRequest.class)).hasSize(3);
      assertThat(
              tools.fails("service", "BrowseAll", "nodeId", "ns=1;s=No").get("statusCode").asText())
          .isEqualTo("BadNodeIdUnknown");
    }
  }

  @Test
  void aServerThatRepeatsItsPageForEverIsLeftAndReported() {
    folders(1, 0);
    BrowseResult[] page = {
      new BrowseResult(
          StatusCode.GOOD,
          ByteString.of(new byte[] {1}),
          nodes
              .browse(
                  new BrowseRequest(
                      null,
                      null,
                      uint(0),
                      new BrowseDescription[] {
                        Requests.forward(NodeIds.ObjectsFolder, NodeIds.Organizes)
                      }))
              .getResults()[0]
              .getReferences())
    };
    server
        .on(BrowseRequest.class, request -> new BrowseResponse(FakeServer.good(), page, null))
        .on(
            BrowseNextRequest.class,
            request -> new BrowseNextResponse(FakeServer.good(), page, null));
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      JsonNode reply = tools.ok("BrowseAll", "maxDepth", 1);
      assertThat(reply.get("references")).hasSize(1);
      assertThat(reply.get("complete").asBoolean()).isFalse();
      assertThat(server.requests(BrowseNextRequest.class))
          .last()
          .matches(BrowseNextRequest::getReleaseContinuationPoints);
    }
  }

  @Test
  void aPageThatArrivesAfterCancellationIsReleased() {
    folders(9, 0);
    nodes.page(2, 5);
    var cancelled = new AtomicBoolean();
    var answered = new CountDownLatch(1);
    server.on(
        BrowseRequest.class,
        request -> {
          BrowseResponse response = nodes.browse(request);
          cancelled.set(true);
          answered.await();
          return response;
        });
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      tools.with(tools.context().withCancellation(cancelled::get)).fails("cancelled", "BrowseAll");
      assertThat(nodes.openContinuationPoints()).isOne();
      answered.countDown();
      Eventually.holds(() -> assertThat(nodes.openContinuationPoints()).isZero());
    }
  }

  @Test
  void wordsMatchAnywhereInThePathAndWholeWordsComeFirst() {
    for (String line : List.of("Line12", "Line21", "Line1", "Line2")) {
      NodeId oven =
          nodes.object(
              nodes.object(NodeIds.ObjectsFolder, line), line.equals("Line1") ? "Oven2" : "Oven");
      nodes.variable(oven, "TemperatureSetpoint", NodeIds.Double, 1.0);
      nodes.property(
          nodes.variable(oven, "Temperature", NodeIds.Double, 1.0), "EURange", new Range(0.0, 1.0));
    }
    nodes.object(NodeIds.ObjectsFolder, "Größe");
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      assertThat(paths(tools.ok("FindNodes", "query", "line 2 oven temperature")))
          .startsWith("Line2/Oven/Temperature", "Line2/Oven/TemperatureSetpoint");
      server.forgetRequests();
      assertThat(paths(tools.ok("FindNodes", "query", "TEMP  line21", "maxResults", 1)))
          .containsExactly("Line21/Oven/TemperatureSetpoint");
      assertThat(paths(tools.ok("FindNodes", "query", "GRO\u0308SSE"))).containsExactly("Größe");
      assertThat(paths(tools.ok("FindNodes", "query", "line12", "nodeClass", "object")))
          .containsExactly("Line12", "Line12/Oven");
      assertThat(
              tools.ok("FindNodes", "query", "oven", "maxResults", 1).get("complete").asBoolean())
          .isFalse();
      assertThat(server.requests(UaRequestMessageType.class))
          .as("later searches use the index")
          .isEmpty();
    }
  }

  @Test
  void aNodeIsFoundThroughEachOfItsParents() {
    NodeId pump = nodes.object(nodes.object(NodeIds.ObjectsFolder, "Devices"), "Pump");
    nodes.variable(pump, "Speed", NodeIds.Double, 1.0);
    nodes.reference(
        nodes.object(nodes.object(NodeIds.ObjectsFolder, "Site"), "Cooling"),
        NodeIds.Organizes,
        pump);
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      assertThat(paths(tools.ok("FindNodes", "query", "cooling speed")))
          .containsExactly("Site/Cooling/Pump/Speed");
      assertThat(paths(tools.ok("FindNodes", "query", "speed"))).hasSize(1);
    }
  }
}
