package io.github.opcuamcp.core.internal.tools.browse;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseNextRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FindTest {
  @TempDir Path state;
  final FakeServer server = new FakeServer();
  final FakeAddressSpace nodes = server.nodes();
  final NodeId line = nodes.object(NodeIds.ObjectsFolder, "Line");

  @Test
  void descriptionsPluralsAndSlipsAreFoundOnEveryServer() {
    var other = new FakeServer();
    other.nodes().object(NodeIds.ObjectsFolder, "Valve");
    NodeId tag =
        nodes.set(
            nodes.variable(line, "TT_1", NodeIds.Double, 1.0),
            AttributeId.Description,
            LocalizedText.english("Bearing temperature"));
    nodes.property(tag, "EngineeringUnits", "K");
    try (ToolHarness tools =
        ToolHarness.of(
            Fixtures.core(Fixtures.settings(state))
                .lend(server.lend("one"))
                .lend(other.lend("two")))) {
      JsonNode exact = tools.ok("FindNodes", "query", "bearing temperature");
      assertThat(
              Stream.of("browsePath", "description", "unit", "dataType", "sessionName")
                  .map(key -> exact.at("/matches/0/" + key).asText()))
          .containsExactly("Line/TT_1", "Bearing temperature", "K", "Double", "one");
      assertThat(exact.has("searchedFor")).isFalse();
      assertThat(tools.ok("FindNodes", "query", "bearings temperatrue").get("searchedFor").asText())
          .isEqualTo("bearing temperature");
      assertThat(tools.ok("FindNodes", "query", "valves").at("/matches/0/sessionName").asText())
          .isEqualTo("two");
      assertThat(tools.ok("FindNodes", "query", "TT 2").get("matches")).isEmpty();
    }
  }

  @Test
  void aPathStandsForItsNodeUnlessTwoHaveIt() {
    nodes.variable(nodes.object(line, "In/Out"), "Word", NodeIds.Int16, (short) 0x8010);
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      JsonNode path =
          tools.ok("FindNodes", "query", "word", "nodeId", "Line").at("/matches/0/path");
      JsonNode word = tools.ok("ReadValue", "nodeId", path, "bits", true);
      assertThat(word.get("hex").asText()).isEqualTo("0x8010");
      assertThat(word.get("bitsSet")).isEqualTo(ToolHarness.json("[4,15]"));
      tools.fails("invalid_argument", "ReadValue", "nodeId", "Line/Word");
      nodes.variable(
          nodes.object(nodes.object(line, "In"), "Out"), "Word", NodeIds.Int16, (short) 0);
      assertThat(
              tools
                  .fails("invalid_argument", "ReadValue", "nodeId", path)
                  .get("statusCode")
                  .asText())
          .isEqualTo("BadTooManyMatches");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void requestsOverlapOnlyAsFarAsTheServerTakesThem(int capacity) {
    nodes.set(
        NodeIds.Server_ServerCapabilities_OperationLimits_MaxNodesPerBrowse,
        AttributeId.Value,
        UInteger.valueOf(10));
    IntStream.range(0, 150)
        .forEach(i -> nodes.variable(nodes.object(line, "Unit" + i), "Level", NodeIds.Int32, i));
    var open = new AtomicInteger();
    var most = new AtomicInteger();
    server.on(
        BrowseRequest.class,
        request -> {
          try {
            if (most.accumulateAndGet(open.incrementAndGet(), Math::max) > 1
                && open.get() > capacity) {
              throw FakeServer.fault(StatusCodes.Bad_TooManyOperations);
            }
            Thread.sleep(10);
            return nodes.browse(request);
          } finally {
            open.decrementAndGet();
          }
        });
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      assertThat(tools.ok("ReadTree", "nodeId", "Line").get("rows"))
          .hasSize(150)
          .allMatch(row -> row.get("path").asText().equals("Unit" + row.get("value") + "/Level"));
    }
    assertThat(most.get()).isBetween(2, 8);
    assertThat(server.requests(BrowseRequest.class))
        .allMatch(request -> request.getNodesToBrowse().length <= 10);
  }

  @Test
  void aRequestThatIsRepeatedGetsItsOwnAnswer() {
    nodes.set(
        NodeIds.Server_ServerCapabilities_OperationLimits_MaxNodesPerBrowse,
        AttributeId.Value,
        UInteger.valueOf(10));
    IntStream.range(0, 60)
        .forEach(i -> nodes.variable(nodes.object(line, "Unit" + i), "Level", NodeIds.Int32, i));
    IntStream.range(0, 70)
        .forEach(i -> nodes.property(new NodeId(1, "Line.Unit15"), "Note" + i, i));
    nodes.page(60, 10);
    var refused = new AtomicBoolean();
    server.on(
        BrowseNextRequest.class,
        request -> {
          if (!refused.getAndSet(true)) {
            throw FakeServer.fault(StatusCodes.Bad_ServerTooBusy);
          }
          return nodes.browseNext(request);
        });
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      assertThat(tools.ok("ReadTree", "nodeId", "Line").get("rows"))
          .hasSize(60)
          .allMatch(row -> row.get("path").asText().equals("Unit" + row.get("value") + "/Level"));
    }
    assertThat(refused).isTrue();
    assertThat(nodes.openContinuationPoints()).isZero();
  }
}
