package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.internal.platform.wire.ServerText;
import io.github.opcuamcp.core.tool.Permit;
import io.github.opcuamcp.core.tool.ToolCall;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodResult;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadDetails;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadResult;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadValueId;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadValueId;

/** What our own tools need of a borrowed session beyond the promised {@link UaSession}. */
@Internal
public interface SessionExtras extends UaSession {
  /** A method's answer, with what the server says about it. */
  record Invoked(
      CallMethodResult result,
      Optional<String> diagnostics,
      List<Optional<String>> inputDiagnostics) {}

  static SessionExtras of(UaSession session) {
    if (session instanceof SessionExtras extras) {
      return extras;
    }
    throw new IllegalArgumentException("This needs a session that Sessions.borrow gave");
  }

  /** The call that borrowed it. */
  ToolCall call();

  ServerText text();

  /** How long the next request may take. */
  Duration patience();

  /** The most items that the next Read holds. */
  int readBatch();

  /** As {@link #read}, but gives the results of the first items if the time runs out. */
  List<DataValue> readInTime(List<ReadValueId> items);

  /** As {@link #read}, with a few requests in flight: for long lists. */
  List<DataValue> readMany(List<ReadValueId> items);

  /** As {@link UaSession#historyRead}, for a page of each of several nodes in one request. */
  List<HistoryReadResult> historyRead(HistoryReadDetails details, List<HistoryReadValueId> items);

  /** Releases the items' continuation points in one request. It never fails. */
  void releaseHistory(HistoryReadDetails details, List<HistoryReadValueId> items);

  /** One value of {@link #writeTogether}, with the permit for its own change. */
  record Write(Permit permit, NodeId node, Variant value) {}

  /**
   * Writes in one request, at most once. A lost answer is {@code outcome_unknown}; the status of
   * each write is the caller's to judge.
   */
  List<StatusCode> writeTogether(List<Write> writes);

  /** True if a request that is within its deadline may be holding up everything behind it. */
  boolean awaitsSlowAnswer();

  /** True if a node's history is read with the server's times, since it refuses source times. */
  boolean lacksSourceTimes(NodeId node);

  /** Drops the session's object of a class; see {@link #cached}. */
  void forget(Class<?> type);

  /** False once the session is lost. */
  boolean isOpen();

  /** The same session with a deadline of its own and no cancellation. It never reconnects. */
  SessionExtras detached(Duration timeout);

  /** As {@link #write(Permit, NodeId, Variant)}, for part of an array. */
  StatusCode write(Permit permit, NodeId node, Optional<String> indexRange, Variant value);

  /** As {@link #invoke}, and asks for DiagnosticInfo. */
  Invoked invokeExplained(Permit permit, CallMethodRequest method);
}
