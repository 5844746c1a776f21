package io.github.opcuamcp.core.internal.tools.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.ULong;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodResult;
import org.eclipse.milo.opcua.stack.core.types.structured.CallRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CallResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DownloadFileTest {
  @TempDir Path state;
  final FakeServer server = new FakeServer();
  final NodeId file = server.nodes().object(NodeIds.ObjectsFolder, "..\\log");
  final Deque<Object> chunks = new ConcurrentLinkedDeque<>();
  final AtomicInteger handles = new AtomicInteger();
  ToolHarness tools;

  @BeforeEach
  void start() throws IOException {
    server.nodes().reference(file, NodeIds.HasTypeDefinition, NodeIds.FileType);
    server.on(
        CallRequest.class,
        request -> {
          NodeId method = request.getMethodsToCall()[0].getMethodId();
          Object output =
              method.equals(NodeIds.FileType_Read)
                  ? chunks.poll()
                  : method.equals(NodeIds.FileType_SetPosition)
                      ? null
                      : UInteger.valueOf(
                          handles.addAndGet(method.equals(NodeIds.FileType_Open) ? 1 : -1));
          return new CallResponse(
              FakeServer.good(),
              new CallMethodResult[] {
                new CallMethodResult(
                    output instanceof StatusCode bad ? bad : StatusCode.GOOD,
                    null,
                    null,
                    new Variant[] {
                      new Variant(
                          output instanceof String text
                              ? ByteString.of(text.getBytes(UTF_8))
                              : output)
                    })
              },
              null);
        });
    tools =
        Fixtures.on(
            server, Fixtures.settings(state).transferRoot(state.toRealPath()).maxTransferBytes(20));
  }

  @AfterEach
  void noHandleAndNoPartIsLeft() {
    tools.close();
    assertThat(handles).hasValue(0);
    assertThat(state).isDirectoryNotContaining("regex:.*(failed|part)");
  }

  @Test
  void onlyAnEmptyReadEndsTheFile() {
    server.nodes().property(file, "Size", ULong.valueOf(2));
    chunks.addAll(List.of("ab", "c"));
    JsonNode saved = tools.ok("DownloadFile", "nodeId", NodeAddress.of(file), "outputPath", "copy");
    assertThat(state.resolve("copy")).hasContent("abc");
    assertThat(saved.get("sha256").asText()).startsWith("ba7816bf8f01cfea");
    assertThat(saved.get("warning").asText()).contains("Size as 2");
  }

  @Test
  void aLogThatIsShorterThanItsSizeGivesItsRealEnd() {
    server.nodes().property(file, "Size", ULong.valueOf(5_000_000));
    chunks.addAll(List.of("", "rotated\n"));
    JsonNode end = tools.ok("DownloadFile", "nodeId", NodeAddress.of(file));
    assertThat(end.get("text").asText()).isEqualTo("rotated\n");
    assertThat(end.get("bytes").asInt()).isEqualTo(8);
  }

  @Test
  void aFailureOnTheWayClosesTheHandle() {
    chunks.addAll(
        List.of("ab", new StatusCode(StatusCodes.Bad_InvalidState), "x".repeat(21), "\0"));
    tools.fails("service", "DownloadFile", "nodeId", NodeAddress.of(file), "outputPath", "failed");
    tools.fails(
        "limit_exceeded", "DownloadFile", "nodeId", NodeAddress.of(file), "outputPath", "failed");
    assertThat(
            tools
                .fails("invalid_argument", "DownloadFile", "nodeId", NodeAddress.of(file))
                .get("message")
                .asText())
        .contains("not plain text");
  }

  @Test
  void nothingButAFileIsOpened() {
    server.nodes().property(server.nodes().object(NodeIds.ObjectsFolder, "Valve"), "Open", "");
    server
        .nodes()
        .reference(
            server.nodes().object(NodeIds.ObjectsFolder, "Trust"),
            NodeIds.HasTypeDefinition,
            NodeIds.TrustListType);
    tools.fails("invalid_argument", "DownloadFile", "nodeId", "Valve", "outputPath", "failed");
    tools.fails("invalid_argument", "DownloadFile", "nodeId", "Trust");
    assertThat(server.requests(CallRequest.class)).isEmpty();
  }
}
