package io.github.opcuamcp.gms;

import static io.github.opcuamcp.gms.FakeMachine.SYSTEM;
import static io.github.opcuamcp.gms.FakeMachine.outputs;
import static io.github.opcuamcp.testkit.ToolHarness.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.settings.ApprovalMode;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodResult;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultMethodsTest {
  /** A handle of the host's own, which no tool may touch. */
  private static final UInteger HOSTS = uint(9999);

  private final FakeMachine machine = new FakeMachine();
  private final NodeId management = machine.object(machine.cell, "G:ResultManagement", "G1008");
  private final NodeId file = machine.object(NodeIds.ObjectsFolder, "File", "011575");
  private final NodeId transfer = machine.object(management, "R:ResultTransfer", "058");
  private final Set<Object> open = new CopyOnWriteArraySet<>(Set.of(HOSTS));
  private final AtomicInteger lastHandle = new AtomicInteger();
  private final AtomicBoolean cancelled = new AtomicBoolean();
  private final CountDownLatch replied = new CountDownLatch(1);
  private final ByteBuffer content = ByteBuffer.wrap("0123456789abcdef".repeat(4).getBytes(UTF_8));
  @TempDir Path state;
  private ToolHarness tools;

  @BeforeEach
  void connect() {
    machine.method(
        management,
        "R:GetLatestResult",
        inputs ->
            outputs(handle(), FakeMachine.result("R-9", Map.of("IsPartial", false), 10.25), 0));
    machine.method(
        management,
        "R:GetResultById",
        inputs -> outputs(handle(), FakeMachine.result((String) inputs.get(0), Map.of()), 0));
    machine.method(
        management,
        "R:ReleaseResultHandle",
        inputs -> outputs(open.remove(inputs.get(0)) ? 0 : -2));
    machine.method(transfer, "0:GenerateFileForRead", inputs -> generated(NodeId.NULL_VALUE));
    machine.method(
        file,
        "0:Read",
        inputs -> {
          byte[] chunk =
              new byte[Math.min(Math.min(10, (Integer) inputs.get(1)), content.remaining())];
          content.get(chunk);
          return outputs(ByteString.of(chunk));
        });
    machine.method(
        file,
        "0:Close",
        inputs ->
            open.remove(inputs.get(0))
                ? outputs()
                : new StatusCode(StatusCodes.Bad_InvalidArgument));
    ToolHarness plain =
        ToolHarness.of(
            machine.builder(
                CoreSettings.builder()
                    .stateDir(state)
                    .allow(Permission.PLANT)
                    .approval(ApprovalMode.OFF)));
    tools = plain.with(plain.context().withCancellation(cancelled::get));
  }

  @AfterEach
  void nothingIsLeftOpen() {
    replied.countDown();
    Eventually.holds(() -> assertThat(open).containsExactly(HOSTS));
    tools.close();
  }

  private UInteger handle() {
    UInteger handle = uint(lastHandle.incrementAndGet());
    open.add(handle);
    return handle;
  }

  private Object[] generated(NodeId stateMachine) {
    content.rewind();
    return outputs(file, handle(), stateMachine);
  }

  /** Cancels the call, and gives the server's answer only after the tool has replied. */
  private Object late(Object answer) {
    cancelled.set(true);
    Uninterruptibles.awaitUninterruptibly(replied);
    return answer;
  }

  private JsonNode latest() {
    return tools.ok("gms_read_results", "systemNodeId", SYSTEM);
  }

  private JsonNode failedDownload(String kind, Object... more) {
    return tools.fails(
        kind,
        "gms_download_result",
        Stream.concat(Stream.of("systemNodeId", SYSTEM, "resultId", "R-1"), Stream.of(more))
            .toArray());
  }

  @Test
  void aResultIsDecodedWithoutTheServersTypesAndAgainInThreeRequests() {
    assertThat(latest().at("/result/Value/Value/ResultMetaData"))
        .isEqualTo(
            json(
                "{'UaTypeId':'nsu=http://opcfoundation.org/UA/Machinery/Result/;i=3007','ResultId':'R-9','IsPartial':false}"));
    assertThat(latest().at("/result/Value/Value/ResultContent"))
        .isEqualTo(json("[{'UaType':11,'Value':10.25}]"));
    assertThat(machine.requestsOf(this::latest)).isEqualTo(2);
    assertThat(
            machine.requestsOf(
                () ->
                    tools.ok(
                        "gms_read_results",
                        "systemNodeId",
                        SYSTEM,
                        "operation",
                        "ById",
                        "resultId",
                        "R-1")))
        .as("one of them checks that the structure's definition still holds")
        .isEqualTo(3);
  }

  @Test
  void metaDataSurvivesContentThatCannotBeDecoded() {
    machine.method(
        management,
        "R:GetLatestResult",
        inputs ->
            outputs(
                handle(),
                FakeMachine.result(
                    "R-9", Map.of(), FakeMachine.encode("-77", out -> out.encodeInt32(1))),
                0));
    assertThat(latest().get("resultId").asText()).isEqualTo("R-9");
    assertThat(latest().at("/result/Value/Value/ResultContent/0/Value/UaBody").asText())
        .isEqualTo("AQAAAA==");
  }

  @Test
  void aDomainErrorStillReleasesItsHandle() {
    machine.method(management, "R:GetLatestResult", inputs -> outputs(handle(), null, -42));
    for (int i = 0; i < 3; i++) {
      assertThat(
              tools
                  .fails("result_domain", "gms_read_results", "systemNodeId", SYSTEM)
                  .get("details"))
          .isEqualTo(json("{'operation':'GetLatestResult','domainError':-42}"));
    }
  }

  @Test
  void anUncertainAnswerIsNoSuccess() {
    for (int error : new int[] {-42, 0}) {
      machine.method(
          management,
          "R:GetLatestResult",
          inputs ->
              new CallMethodResult(
                  StatusCode.UNCERTAIN,
                  null,
                  null,
                  Stream.of(outputs(handle(), FakeMachine.result("R-1", Map.of()), error))
                      .map(Variant::new)
                      .toArray(Variant[]::new)));
      tools.fails(
          error == 0 ? "service" : "result_domain", "gms_read_results", "systemNodeId", SYSTEM);
    }
  }

  @Test
  void aWrongOrBlankIdIsRefused() {
    for (String id : List.of("R-2", " ")) {
      machine.method(
          management,
          "R:GetResultById",
          inputs -> outputs(handle(), FakeMachine.result(id, Map.of()), 0));
      assertThat(
              tools
                  .fails(
                      "service",
                      "gms_read_results",
                      "systemNodeId",
                      SYSTEM,
                      "operation",
                      "ById",
                      "resultId",
                      "R-1")
                  .get("statusCode")
                  .asText())
          .isEqualTo("BadUnexpectedError");
    }
  }

  @Test
  void aFailedReleaseFailsTheCall() {
    machine.method(
        management,
        "R:ReleaseResultHandle",
        inputs -> outputs(open.remove(inputs.get(0)) ? -5 : 0));
    assertThat(
            tools
                .fails("result_domain", "gms_read_results", "systemNodeId", SYSTEM)
                .at("/details/operation")
                .asText())
        .isEqualTo("ReleaseResultHandle");
    machine.method(management, "R:GetLatestResult", inputs -> outputs(handle(), null, -42));
    assertThat(
            tools
                .fails("service", "gms_read_results", "systemNodeId", SYSTEM)
                .get("message")
                .asText())
        .contains("-42", "-5");
  }

  @Test
  void aMethodThatAppearsLaterIsFound() {
    tools.fails(
        "capability_not_supported",
        "gms_read_results",
        "systemNodeId",
        SYSTEM,
        "operation",
        "Query");
    machine.method(management, "R:GetResultIdListFiltered", inputs -> outputs(handle(), null, 0));
    assertThat(
            tools
                .ok("gms_read_results", "systemNodeId", SYSTEM, "operation", "Query")
                .get("resultIds"))
        .isEmpty();
  }

  @Test
  void aMethodThatHasMovedIsLookedUpAgain() {
    latest();
    NodeId old =
        machine.method(
            management,
            "R:GetLatestResult",
            inputs -> new StatusCode(StatusCodes.Bad_MethodInvalid));
    machine.server.nodes().set(old, AttributeId.BrowseName, FakeMachine.name("Retired"));
    NodeId moved =
        machine.method(
            management,
            "New",
            inputs -> outputs(handle(), FakeMachine.result("R-10", Map.of()), 0));
    machine
        .server
        .nodes()
        .set(moved, AttributeId.BrowseName, FakeMachine.name("R:GetLatestResult"));
    assertThat(latest().get("resultId").asText()).isEqualTo("R-10");
  }

  @Test
  void aHandleThatArrivesAfterCancellationIsReleased() {
    machine.method(
        management,
        "R:GetLatestResult",
        inputs -> late(outputs(handle(), FakeMachine.result("R-9", Map.of()), 0)));
    tools.fails("cancelled", "gms_read_results", "systemNodeId", SYSTEM);
    assertThat(open).hasSize(2);
  }

  @Test
  void aFileThatOpensAfterCancellationIsClosed() {
    machine.method(transfer, "0:GenerateFileForRead", inputs -> late(generated(NodeId.NULL_VALUE)));
    failedDownload("cancelled");
    assertThat(open).hasSize(2);
  }

  @Test
  void aFileIsReadUpToItsLimit() {
    assertThat(
            failedDownload("limit_exceeded", "maximumDownloadBytes", 63).get("statusCode").asText())
        .isEqualTo("BadEncodingLimitsExceeded");
    failedDownload("limit_exceeded", "maximumDownloadBytes", 15);
    assertThat(content.position()).isEqualTo(16);
    JsonNode whole =
        tools.ok(
            "gms_download_result",
            "systemNodeId",
            SYSTEM,
            "resultId",
            "R-1",
            "maximumDownloadBytes",
            64);
    assertThat(Base64.getDecoder().decode(whole.get("contentBase64").asText()))
        .isEqualTo(content.array());
  }

  @Test
  void aFileIsAwaitedUntilReadyFailedOrTooLate() {
    NodeId stateMachine = machine.object(NodeIds.ObjectsFolder, "Progress", "058");
    machine.method(transfer, "0:GenerateFileForRead", inputs -> generated(stateMachine));
    NodeId current =
        machine.variable(stateMachine, "0:CurrentState", LocalizedText.english("Bereit"));
    machine.variable(current, "0:Id", NodeIds.FileTransferStateMachineType_ReadTransfer);
    assertThat(
            tools
                .ok("gms_download_result", "systemNodeId", SYSTEM, "resultId", "R-1")
                .get("byteCount")
                .asInt())
        .isEqualTo(64);
    machine.variable(current, "0:Id", NodeIds.FileTransferStateMachineType_Error);
    failedDownload("service");
    machine.variable(current, "0:Id", NodeIds.FileTransferStateMachineType_ReadPrepare);
    assertThat(failedDownload("timeout", "timeoutSeconds", 1).get("statusCode").asText())
        .isEqualTo("BadTimeout");
  }

  private Reply acknowledge(Object perResult, int error) {
    var calls = new AtomicInteger();
    machine.method(
        management,
        "R:AcknowledgeResults",
        inputs -> {
          calls.incrementAndGet();
          return outputs(perResult, error);
        });
    Reply reply =
        tools.call(
            "gms_acknowledge_results",
            ToolHarness.arguments(
                "systemNodeId",
                SYSTEM,
                "resultIds",
                List.of("A", "B"),
                "confirmAcknowledgement",
                true));
    assertThat(calls).hasValue(1);
    return reply;
  }

  @Test
  void everyUsualAnswerToAnAcknowledgementIsUnderstood() {
    for (Integer[] allWell : new Integer[][] {null, {}, {0, 0}}) {
      Reply reply = acknowledge(allWell, 0);
      assertThat(reply.error()).isFalse();
      assertThat(reply.json().findValuesAsText("acknowledged")).containsExactly("true", "true");
    }
    for (int error : new int[] {0, -1}) {
      Reply reply = acknowledge(new Integer[] {0, -7}, error);
      assertThat(reply.error()).isTrue();
      assertThat(reply.json())
          .isEqualTo(
              json(
                  "{'results':[{'resultId':'A','domainError':0,'acknowledged':true},{'resultId':'B','domainError':-7,'acknowledged':false}]}"));
    }
    assertThat(acknowledge(new Integer[0], -3).json().get("kind").asText())
        .isEqualTo("result_domain");
    assertThat(acknowledge(new Integer[] {0}, 0).json().get("kind").asText())
        .isEqualTo("outcome_unknown");
    assertThat(acknowledge(new Integer[] {0, 0}, -1).json().get("kind").asText())
        .isEqualTo("outcome_unknown");
  }

  @Test
  void nothingIsSentIfTheReplyMightNotFit() {
    assertThat(
            machine.requestsOf(
                () ->
                    tools.fails(
                        "limit_exceeded",
                        "gms_acknowledge_results",
                        "systemNodeId",
                        SYSTEM,
                        "resultIds",
                        IntStream.range(0, 20).mapToObj(i -> "R-" + i).toList(),
                        "confirmAcknowledgement",
                        true,
                        "maximumResponseBytes",
                        1024)))
        .isZero();
  }

  @Test
  void aFileNeedsNoGetResultById() {
    NodeId method = machine.method(management, "R:GetResultById", inputs -> outputs());
    machine.server.nodes().set(method, AttributeId.BrowseName, FakeMachine.name("Retired"));
    assertThat(
            tools
                .ok("gms_download_result", "systemNodeId", SYSTEM, "resultId", "R-1")
                .get("byteCount")
                .asInt())
        .isEqualTo(64);
  }
}
