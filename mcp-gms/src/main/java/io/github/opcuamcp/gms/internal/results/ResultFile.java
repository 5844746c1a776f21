package io.github.opcuamcp.gms.internal.results;

import io.github.opcuamcp.core.internal.platform.wire.WireEncoder;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.gms.internal.Gms;
import io.github.opcuamcp.gms.internal.GmsSession;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.encoding.DefaultEncodingContext;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowsePathResult;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodResult;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadValueId;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A temporary file of ResultTransfer (OPC 10000-20, 4.4), which is closed however the call ends.
 */
final class ResultFile {
  private static final String GENERATE = "GenerateFileForRead";
  private static final int CHUNK_BYTES = 8192;
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private record Methods(NodeId read, NodeId close) {}

  private final UaSession session;
  private final NodeId file;
  private final UInteger handle;
  private @Nullable Methods methods;

  private ResultFile(UaSession session, NodeId file, UInteger handle) {
    this.session = session;
    this.file = file;
    this.handle = handle;
  }

  /** The file's bytes, or its first {@code most + 1} if it has more than {@code most}. */
  static byte[] read(
      GmsSession session, ResultNodes nodes, String resultId, int most, ToolCall call) {
    UaSession ua = session.ua();
    CallMethodRequest generate =
        MethodCalls.request(
            nodes.require("ResultTransfer"), nodes.require(GENERATE), options(session, resultId));
    CallMethodResult answer =
        ua.call(
                List.of(generate),
                abandoned ->
                    abandoned.forEach(late -> opened(ua, late).ifPresent(ResultFile::closeQuietly)))
            .get(0);
    if (!answer.getStatusCode().isGood()) {
      opened(ua, answer).ifPresent(ResultFile::closeQuietly);
      throw Statuses.failure(GENERATE + " for " + Json.excerpt(resultId), answer.getStatusCode())
          .withHint("A result's HasTransferableDataOnFile says whether it has a file.");
    }
    ResultFile file =
        opened(ua, answer)
            .orElseThrow(
                () -> Gms.inconsistent(GENERATE + " answered without a file and its handle."));
    return MethodCalls.withCleanup(
        () -> {
          MethodCalls.output(answer, 2, NodeId.class)
              .filter(NodeId::isNotNull)
              .ifPresent(machine -> file.awaitReady(machine, call));
          return file.readAll(most, call);
        },
        file::close);
  }

  /**
   * ResultTransferOptionsDataType. Its one field is inherited, which some servers' definitions
   * leave out, so they are not consulted.
   */
  private static ExtensionObject options(GmsSession session, String resultId) {
    ByteBuf body = Unpooled.buffer();
    new WireEncoder(DefaultEncodingContext.INSTANCE, session.ua().types().text(), body)
        .encodeString(resultId);
    return ExtensionObject.of(ByteString.of(ByteBufUtil.getBytes(body)), session.id("R5001"));
  }

  private static Optional<ResultFile> opened(UaSession session, CallMethodResult answer) {
    return MethodCalls.output(answer, 0, NodeId.class)
        .filter(NodeId::isNotNull)
        .flatMap(
            file ->
                MethodCalls.output(answer, 1, UInteger.class)
                    .map(handle -> new ResultFile(session, file, handle)));
  }

  private void awaitReady(NodeId stateMachine, ToolCall call) {
    var current = new QualifiedName(0, "CurrentState");
    List<ReadValueId> state =
        session
            .translate(
                List.of(
                    Requests.path(stateMachine, current),
                    Requests.path(stateMachine, current, new QualifiedName(0, "Id"))))
            .stream()
            .flatMap(path -> target(path).stream())
            .map(Requests::value)
            .toList();
    if (state.isEmpty()) {
      throw Gms.inconsistent("The file's state machine has no CurrentState.");
    }
    while (true) {
      // Some servers give the id of the type's state and some their own, so the name counts too.
      Set<Object> now =
          session.read(state).stream()
              .filter(read -> !read.statusCode().isBad())
              .map(
                  read ->
                      read.value().value() instanceof LocalizedText name
                          ? name.text()
                          : read.value().value())
              .collect(Collectors.toSet());
      if (now.contains(NodeIds.FileTransferStateMachineType_ReadTransfer)
          || now.contains("ReadTransfer")) {
        return;
      } else if (now.contains(NodeIds.FileTransferStateMachineType_Error)
          || now.contains("Error")) {
        throw Gms.inconsistent("The server could not prepare the file.");
      }
      LockSupport.parkNanos(POLL_NANOS);
      call.checkpoint();
    }
  }

  private byte[] readAll(int most, ToolCall call) {
    var content = new ByteArrayOutputStream();
    while (content.size() <= most) {
      int wanted = Math.min(CHUNK_BYTES, most + 1 - content.size());
      CallMethodResult answer =
          MethodCalls.call(
              session, MethodCalls.request(file, methods(session).read(), handle, wanted));
      MethodCalls.requireGood("Reading the file", answer);
      if (Requests.listOf(answer.getOutputArguments()).size() != 1
          || !(MethodCalls.output(answer, 0, Object.class).orElse(ByteString.NULL_VALUE)
              instanceof ByteString chunk)
          || chunk.length() > wanted) {
        throw Gms.inconsistent(
            "Reading the file gave something other than at most " + wanted + " bytes.");
      } else if (chunk.length() == 0) {
        break;
      }
      content.writeBytes(chunk.bytesOrEmpty());
      call.progress(content.size(), null, "Downloading");
    }
    return content.toByteArray();
  }

  /** The file's own methods, or else FileType's, which a call may name instead. */
  private Methods methods(UaSession asking) {
    if (methods == null) {
      List<BrowsePathResult> found =
          asking.translate(
              Stream.of("Read", "Close")
                  .map(name -> Requests.path(file, new QualifiedName(0, name)))
                  .toList());
      methods =
          new Methods(
              target(found.get(0)).orElse(NodeIds.FileType_Read),
              target(found.get(1)).orElse(NodeIds.FileType_Close));
    }
    return methods;
  }

  private Optional<NodeId> target(BrowsePathResult path) {
    return Requests.listOf(path.getTargets()).stream()
        .flatMap(target -> session.namespaces().resolve(target.getTargetId()).stream())
        .findFirst();
  }

  private void close() {
    NodeId close = methods(session.forCleanup()).close();
    MethodCalls.requireGood(
        "Closing the file",
        MethodCalls.call(session.forCleanup(), MethodCalls.request(file, close, handle)));
  }

  private void closeQuietly() {
    try {
      close();
    } catch (ToolException e) {
      LoggerFactory.getLogger(ResultFile.class)
          .debug("A file stays open until the session ends", e);
    }
  }
}
