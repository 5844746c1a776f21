package io.github.opcuamcp.core.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.settings.ServerOptions;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.Together;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseNextRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Servers that are slow, or have limits that they do not announce. */
class OverloadTest {
  @TempDir Path state;
  final FakeServer server = new FakeServer();

  private List<String> variables(String prefix, int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                NodeAddress.of(
                        server
                            .nodes()
                            .variable(NodeIds.ObjectsFolder, prefix + i, NodeIds.Int32, i))
                    .toString())
        .toList();
  }

  private ToolHarness withTimeout(int seconds) {
    return Fixtures.on(
        server,
        Fixtures.settings(state)
            .server(
                ServerSettings.of("fake", FakeServer.URL)
                    .withOptions(
                        ServerOptions.builder().timeout(Duration.ofSeconds(seconds)).build())));
  }

  /** Takes so many items at once, over all open requests. */
  private void limit(AtomicInteger most) {
    var open = new AtomicInteger();
    server.on(
        ReadRequest.class,
        request -> {
          int count = request.getNodesToRead().length;
          try {
            if (open.addAndGet(count) > most.get()) {
              throw FakeServer.fault(StatusCodes.Bad_TooManyOperations);
            }
            Thread.sleep(count / 50);
            return server.nodes().read(request);
          } finally {
            open.addAndGet(-count);
          }
        });
  }

  private int requestsFor(ToolHarness tools, List<String> nodes) {
    server.forgetRequests();
    assertThat(tools.ok("ReadValues", "nodeIds", nodes).at("/results/999/value").asInt())
        .isEqualTo(999);
    return server.requests(UaRequestMessageType.class).size();
  }

  @Test
  void overlappingReadsWaitForEachOtherAndLeaveTheBatchSizeAlone() {
    List<String> nodes = variables("Tag", 1000);
    limit(new AtomicInteger(1000));
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      assertThat(
              Together.run(
                  8,
                  () -> tools.ok("ReadValues", "nodeIds", nodes).at("/results/999/value").asInt()))
          .containsOnly(999);
      assertThat(requestsFor(tools, nodes)).isOne();
    }
  }

  @Test
  void aBatchSizeThatOtherClientsLoweredRecovers() {
    List<String> nodes = variables("Tag", 1000);
    var most = new AtomicInteger(1000);
    limit(most);
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      requestsFor(tools, nodes);
      most.set(1);
      tools.ok("ReadValues", "nodeIds", nodes.subList(0, 8));
      most.set(1000);
      assertThat(requestsFor(tools, nodes)).isLessThanOrEqualTo(20);
      most.set(0);
      assertThat(tools.fails("service", "ReadValue", "nodeId", nodes.get(0)).get("hint").asText())
          .contains("other clients");
      most.set(1000);
      assertThat(requestsFor(tools, nodes)).isOne();
    }
  }

  @Test
  void overlappingBrowsesShareOneContinuationPoint() {
    variables("Tag", 60);
    server.nodes().page(10, 1);
    server.on(
        BrowseNextRequest.class,
        request -> {
          Thread.sleep(5);
          return server.nodes().browseNext(request);
        });
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      assertThat(
              Together.run(
                  8, () -> tools.ok("BrowseAll", "maxDepth", 1).get("totalReferences").asInt()))
          .containsOnly(60);
    }
  }

  @Test
  void aReadWhoseLastItemsWouldPassTheDeadlineGivesTheRest() {
    List<String> nodes =
        Stream.concat(variables("Quick", 4).stream(), variables("Off", 30).stream()).toList();
    var never = new CountDownLatch(1);
    server.on(
        ReadRequest.class,
        request -> {
          if (Stream.of(request.getNodesToRead())
              .anyMatch(
                  item ->
                      item.getNodeId().toString().contains("Off")
                          && item.getAttributeId().equals(AttributeId.Value.uid()))) {
            never.await();
          }
          return server.nodes().read(request);
        });
    try (ToolHarness tools = withTimeout(2)) {
      JsonNode reply = tools.ok("ReadValues", "nodeIds", nodes);
      assertThat(reply.findValuesAsText("value")).containsExactly("0", "1", "2", "3");
      assertThat(reply.get("nextIndex").asInt()).isEqualTo(4);
      assertThat(reply.get("note").asText()).contains("time ran out");
      assertThat(tools.fails("timeout", "ReadValue", "nodeId", nodes.get(4)).toString())
          .contains("2.0 s");
    } finally {
      never.countDown();
    }
  }

  @Test
  void aServersTimeoutCanLengthenACall() {
    try (ToolHarness tools = withTimeout(300)) {
      tools.ok("ReadValue", "nodeId", variables("Tag", 1).get(0));
      assertThat(
              Iterables.getLast(server.requests(ReadRequest.class))
                  .getRequestHeader()
                  .getTimeoutHint()
                  .longValue())
          .isGreaterThan(200_000);
    }
  }

  @Test
  void aSilentLinkIsNotCalledConnected() {
    var never = new CountDownLatch(1);
    try (ToolHarness tools = withTimeout(1)) {
      assertThat(tools.ok("GetConnectionStatus").at("/sessions/0/isConnected").asBoolean())
          .isTrue();
      server.on(
          ReadRequest.class,
          request -> {
            never.await();
            return server.nodes().read(request);
          });
      JsonNode status = tools.ok("GetConnectionStatus").at("/sessions/0");
      assertThat(status.get("isConnected").asBoolean()).isFalse();
      assertThat(status.get("reason").asText()).contains("does not answer");
    } finally {
      never.countDown();
    }
  }
}
