package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.internal.ua.wire.ServerText;
import io.github.opcuamcp.core.tool.Permit;
import io.github.opcuamcp.core.tool.ServerIdentity;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.core.types.ServerTypes;
import io.github.opcuamcp.core.value.ValueCodec;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseDescription;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowsePath;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowsePathResult;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodResult;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadDetails;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadResult;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadValueId;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadValueId;

/**
 * A session, borrowed for one call. Requests are split by the server's operation limits, and end
 * with the call's deadline or cancellation. Results come in the order of their requests. A failed
 * service is a {@link ToolException}; a Bad item is data.
 */
public interface UaSession {
  String name();

  SessionInfo info();

  /** The server as the policy must know it. This may ask other servers who they are. */
  ServerIdentity identity();

  NamespaceMap namespaces();

  /** Throws {@code invalid_argument}, naming the argument, if the server lacks the namespace. */
  NodeId resolve(NodeAddress address, String argument);

  /** Empty if the server lacks the namespace, even after its table was read again. */
  Optional<NodeId> find(NodeAddress address);

  /** For a reply: the id of the node at a path. Any other address stays as it was given. */
  default NodeAddress idOf(NodeAddress address) {
    return address.isPath() ? find(address).map(NodeAddress::of).orElse(address) : address;
  }

  /** Reads with both timestamps, and no cached values. */
  List<DataValue> read(List<ReadValueId> items);

  /** Browses and follows continuation points to the end. */
  default List<Browsed> browse(List<BrowseDescription> nodes) {
    return browse(nodes, 1_000_000);
  }

  /**
   * As {@link #browse(List)}, but stops at a node once it has given more than this many references.
   */
  List<Browsed> browse(List<BrowseDescription> nodes, int maxPerNode);

  List<BrowsePathResult> translate(List<BrowsePath> paths);

  /**
   * Calls methods that change nothing in the plant. Any that the tool has not declared with {@link
   * ToolSpec#readingWith} is {@code denied}.
   *
   * @param ifAbandoned gets results that the caller will never see, because the call ended first,
   *     so that handles in them can be released. It may run on another thread
   */
  List<CallMethodResult> call(
      List<CallMethodRequest> methods, Consumer<List<CallMethodResult>> ifAbandoned);

  /**
   * Reads one page of history. If the call ends before the page arrives, its continuation point is
   * released; any other is the caller's to release, with {@link #releaseHistory}.
   */
  HistoryReadResult historyRead(
      HistoryReadDetails details, NodeId node, ByteString continuationPoint);

  /** Releases a continuation point, even after cancellation. It never fails. */
  void releaseHistory(HistoryReadDetails details, NodeId node, ByteString continuationPoint);

  /**
   * Writes only the value, at most once. A lost answer is {@code outcome_unknown}.
   *
   * @param permit the one that {@code apply} was given, for a plant change on this server. Any
   *     other is {@code denied}, and so is one whose change has ended
   */
  StatusCode write(Permit permit, NodeId node, Variant value);

  /**
   * Calls a method that changes something, at most once. A lost answer is {@code outcome_unknown}.
   * The permit is checked as by {@link #write}.
   */
  CallMethodResult invoke(Permit permit, CallMethodRequest method);

  /** The same session with a short deadline of its own and no cancellation. It never reconnects. */
  UaSession forCleanup();

  ValueCodec values();

  ServerTypes types();

  /**
   * The session's one object of a class, made on first use and dropped on reconnect. Calls share
   * it, so it must be thread-safe and must not hold a borrowed session.
   */
  <T> T cached(Class<T> type, Supplier<T> create);

  /**
   * Milo's client, for subscriptions. Empty for a mocked session. Never send a change through it.
   */
  Optional<OpcUaClient> client();

  /** The error for a service that failed through {@link #client}, as any other request gets it. */
  ToolException failure(String service, ExecutionException cause);

  /** The call that borrowed it. */
  ToolCall call();

  /** How text that is not UTF-8 is read and written. */
  @Internal
  ServerText text();

  /** How long the next request may take. */
  Duration patience();

  /** The most items that the next Read holds. */
  int readBatch();

  /** As {@link #read}, but gives the results of the first items if the time runs out. */
  List<DataValue> readInTime(List<ReadValueId> items);

  /** As {@link #read}, with a few requests in flight: for long lists. */
  List<DataValue> readMany(List<ReadValueId> items);

  /** A page of history for each of several nodes, in one request. */
  List<HistoryReadResult> historyRead(HistoryReadDetails details, List<HistoryReadValueId> items);

  /** Releases the items' continuation points in one request. It never fails. */
  void releaseHistory(HistoryReadDetails details, List<HistoryReadValueId> items);

  /** True if a node's history is read with the server's times, since it refuses source times. */
  boolean lacksSourceTimes(NodeId node);

  /** As {@link #write(Permit, NodeId, Variant)}, for part of an array. */
  StatusCode write(Permit permit, NodeId node, Optional<String> indexRange, Variant value);

  /** One value of {@link #writeTogether}, with the permit for its own change. */
  record Write(Permit permit, NodeId node, Variant value) {}

  /**
   * Writes in one request, at most once. A lost answer is {@code outcome_unknown}; the status of
   * each write is the caller's to judge.
   */
  List<StatusCode> writeTogether(List<Write> writes);

  /** A method's answer, with what the server says about it. */
  record Invoked(
      CallMethodResult result,
      Optional<String> diagnostics,
      List<Optional<String>> inputDiagnostics) {}

  /** As {@link #invoke}, and asks for DiagnosticInfo. */
  Invoked invokeExplained(Permit permit, CallMethodRequest method);

  /** True if a request that is within its deadline may be holding up everything behind it. */
  boolean awaitsSlowAnswer();

  /** Drops the session's object of a class; see {@link #cached}. */
  void forget(Class<?> type);

  /** False once the session is lost. */
  boolean isOpen();

  /** The same session with a deadline of its own and no cancellation. It never reconnects. */
  UaSession detached(Duration timeout);
}
