package io.github.opcuamcp.core.session;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.call.IssuedPermit;
import io.github.opcuamcp.core.call.RunningCall;
import io.github.opcuamcp.core.internal.platform.wire.ServerText;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.Spelling;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.Permit;
import io.github.opcuamcp.core.tool.ServerIdentity;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.types.ServerTypes;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.core.value.ValueCodec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.enumerated.TimestampsToReturn;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseDescription;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowsePath;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowsePathResult;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodResult;
import org.eclipse.milo.opcua.stack.core.types.structured.CallRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CallResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadDetails;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadResult;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadValueId;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadValueId;
import org.eclipse.milo.opcua.stack.core.types.structured.RequestHeader;
import org.eclipse.milo.opcua.stack.core.types.structured.TranslateBrowsePathsToNodeIdsRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.TranslateBrowsePathsToNodeIdsResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.WriteRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.WriteResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.WriteValue;
import org.jspecify.annotations.Nullable;

/** {@link UaSession} over a {@link ServiceChannel}. */
final class BorrowedSession implements SessionExtras {
  private final Services services;
  private final SessionState state;
  private final Supplier<ServerIdentity> identity;
  private final BrowsePaths paths = new BrowsePaths(this);
  private final ServerTypes types = new ServerTypes(this);
  private boolean refreshed;

  BorrowedSession(Services services, Function<UaSession, ServerIdentity> identity) {
    this.services = services;
    this.state = services.state();
    this.identity = Suppliers.memoize(() -> identity.apply(this));
  }

  /** Reads the namespace table, the service level and the operation limits, in one request. */
  void refresh() {
    SessionState.Batch[] batches = SessionState.Batch.values();
    List<DataValue> values =
        read(
            Stream.concat(
                    Stream.of(2255, 2254, 2267), Stream.of(batches).map(batch -> batch.limitNode))
                .map(id -> Requests.value(new NodeId(0, id)))
                .toList());
    if (!(values.get(0).value().value() instanceof String[])) {
      throw Statuses.failure("Reading the NamespaceArray of " + name(), values.get(0).statusCode());
    }
    state.update(new NamespaceMap(strings(values.get(0)), strings(values.get(1))));
    for (int i = 0; i < batches.length; i++) {
      if (values.get(i + 3).value().value() instanceof Number limit && limit.longValue() > 0) {
        state.limit(batches[i]).announce(limit.longValue());
      }
    }
    state.serviceLevel(values.get(2));
    refreshed = true;
  }

  private static List<String> strings(DataValue value) {
    return value.value().value() instanceof String[] texts
        ? Stream.of(texts).map(text -> requireNonNullElse(text, "")).toList()
        : List.of();
  }

  @Override
  public String name() {
    return services.name();
  }

  @Override
  public SessionInfo info() {
    return state.channel().info();
  }

  @Override
  public ServerIdentity identity() {
    return identity.get();
  }

  @Override
  public NamespaceMap namespaces() {
    return state.namespaces();
  }

  @Override
  public NodeId resolve(NodeAddress address, String argument) {
    if (address.isPath()) {
      return find(address)
          .orElseThrow(
              () ->
                  ToolException.invalidArgument(
                          argument,
                          "must be a NodeId such as ns=2;s=Oven, or a path that FindNodes gives; "
                              + name()
                              + " has no node at "
                              + Json.excerpt(address.toString()))
                      .withStatusCode("BadNoMatch")
                      .withHint(
                          "A path starts below Objects, and its names are exact. FindNodes looks a node up by words."));
    }
    return find(address)
        .orElseThrow(
            () ->
                ToolException.invalidArgument(
                        argument,
                        "must name a namespace of "
                            + name()
                            + "; "
                            + Json.excerpt(String.valueOf(address.namespaceUri()))
                            + " is not one")
                    .withStatusCode("BadNodeIdUnknown")
                    .withHint(
                        Spelling.hint(
                            String.valueOf(address.namespaceUri()), namespaces().uris())));
  }

  @Override
  public Optional<NodeId> find(NodeAddress address) {
    if (address.isPath()) {
      return paths.find(address.identifier());
    }
    Optional<NodeId> node = namespaces().resolve(address);
    if ((node.isEmpty() || address.namespaceIndex() >= namespaces().uris().size()) && !refreshed) {
      refresh();
      return namespaces().resolve(address);
    }
    return node;
  }

  @Override
  public List<DataValue> read(List<ReadValueId> items) {
    return reads().send(items);
  }

  @Override
  public List<DataValue> readInTime(List<ReadValueId> items) {
    Batches<ReadValueId, DataValue> reads = reads();
    try {
      return reads.send(items);
    } catch (ToolException e) {
      if (!e.is(ErrorKind.TIMEOUT) || reads.results().isEmpty()) {
        throw e;
      }
      return reads.results();
    }
  }

  @Override
  public List<DataValue> readMany(List<ReadValueId> items) {
    try (var pipeline =
        new Pipeline<>(services, items, ReadResponse.class, this::readRequest, late -> {})) {
      return reads(pipeline::next).send(items);
    }
  }

  private ReadRequest readRequest(RequestHeader header, List<ReadValueId> part) {
    return new ReadRequest(header, 0.0, state.readTimes(), part.toArray(ReadValueId[]::new));
  }

  private Batches<ReadValueId, DataValue> reads() {
    return reads(this::readPart);
  }

  /**
   * A server that refuses both timestamps is asked for one, and then for none. What it lacks is
   * null in replies.
   */
  private ReadResponse readPart(List<ReadValueId> part) {
    List<TimestampsToReturn> forms =
        List.of(
            TimestampsToReturn.Both,
            TimestampsToReturn.Source,
            TimestampsToReturn.Server,
            TimestampsToReturn.Neither);
    while (true) {
      int form = forms.indexOf(state.readTimes());
      try {
        return services.request(ReadResponse.class, header -> readRequest(header, part));
      } catch (ToolException e) {
        if (form + 1 == forms.size()
            || e.statusCode()
                .flatMap(Statuses::parse)
                .filter(Statuses::refusesTimestamps)
                .isEmpty()) {
          throw e;
        }
        state.readTimes(forms.get(form + 1));
      }
    }
  }

  private Batches<ReadValueId, DataValue> reads(Function<List<ReadValueId>, ReadResponse> service) {
    return new Batches<ReadValueId, DataValue>(
            services,
            SessionState.Batch.READ,
            part -> Requests.listOf(service.apply(part).getResults()))
        .marking(
            failure ->
                new DataValue(
                    Variant.NULL_VALUE,
                    failure
                        .statusCode()
                        .filter(name -> !name.equals("BadUnknownResponse"))
                        .flatMap(Statuses::parse)
                        .orElse(new StatusCode(StatusCodes.Bad_DecodingError)),
                    null,
                    null));
  }

  @Override
  public int readBatch() {
    return state.limit(SessionState.Batch.READ).next(Integer.MAX_VALUE, false);
  }

  @Override
  public ToolCall call() {
    return services.call();
  }

  @Override
  public Duration patience() {
    return services.patience();
  }

  @Override
  public boolean awaitsSlowAnswer() {
    return state
        .openRequests()
        .explainSilenceSince(System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(500));
  }

  @Override
  public boolean isOpen() {
    return state.channel().isOpen();
  }

  @Override
  public ServerText text() {
    return state.text();
  }

  @Override
  public List<Browsed> browse(List<BrowseDescription> nodes, int maxPerNode) {
    return new Browser(services, maxPerNode).browse(nodes);
  }

  @Override
  public List<BrowsePathResult> translate(List<BrowsePath> paths) {
    return services.batched(
        SessionState.Batch.TRANSLATE,
        paths,
        part ->
            Requests.listOf(
                services
                    .request(
                        TranslateBrowsePathsToNodeIdsResponse.class,
                        header ->
                            new TranslateBrowsePathsToNodeIdsRequest(
                                header, part.toArray(BrowsePath[]::new)))
                    .getResults()));
  }

  @Override
  public List<CallMethodResult> call(
      List<CallMethodRequest> methods, Consumer<List<CallMethodResult>> ifAbandoned) {
    requireReading(methods);
    List<CallMethodResult> earlier = new ArrayList<>();
    try {
      return services.batched(
          SessionState.Batch.CALL,
          methods,
          part -> {
            List<CallMethodResult> results =
                Requests.listOf(
                    services
                        .request(
                            CallResponse.class,
                            header ->
                                new CallRequest(header, part.toArray(CallMethodRequest[]::new)),
                            late -> ifAbandoned.accept(Requests.listOf(late.getResults())))
                        .getResults());
            earlier.addAll(results);
            return results;
          });
    } catch (ToolException e) {
      if (!earlier.isEmpty()) {
        ifAbandoned.accept(earlier);
      }
      throw e;
    }
  }

  /**
   * A method that may change something needs a permit, so only those that the tool has declared go
   * without.
   */
  private void requireReading(List<CallMethodRequest> methods) {
    Set<String> declared =
        call() instanceof RunningCall running ? running.readingMethods() : Set.of();
    List<NodeId> ids =
        methods.stream()
            .map(CallMethodRequest::getMethodId)
            .distinct()
            .filter(
                id ->
                    !id.equals(NodeIds.ConditionType_ConditionRefresh)
                        && !declared.contains(namespaces().portable(id).toString()))
            .toList();
    List<NodeId> unnamed =
        ids.stream()
            .filter(id -> !declared.isEmpty() && !state.methodNames().containsKey(id))
            .toList();
    Streams.forEachPair(
        unnamed.stream(),
        read(unnamed.stream().map(id -> Requests.attribute(id, AttributeId.BrowseName)).toList())
            .stream(),
        (id, read) -> {
          if (read.value().value() instanceof QualifiedName name && name.name() != null) {
            state.methodNames().put(id, name.name());
          }
        });
    for (NodeId id : ids) {
      if (!declared.contains(state.methodNames().getOrDefault(id, ""))) {
        throw ToolException.denied(
            "The tool has not declared that the method "
                + NodeAddress.of(id)
                + " only reads, so nothing was sent.",
            "This is a fault of the tool. It must name the method in ToolSpec.readingWith, or be a ChangeTool and use invoke with its permit.");
      }
    }
  }

  @Override
  public HistoryReadResult historyRead(
      HistoryReadDetails details, NodeId node, ByteString continuationPoint) {
    return historyRead(details, List.of(HistoryReads.item(node, continuationPoint))).get(0);
  }

  @Override
  public List<HistoryReadResult> historyRead(
      HistoryReadDetails details, List<HistoryReadValueId> items) {
    return new HistoryReads(services, details).read(items);
  }

  @Override
  public void releaseHistory(
      HistoryReadDetails details, NodeId node, ByteString continuationPoint) {
    releaseHistory(details, List.of(HistoryReads.item(node, continuationPoint)));
  }

  @Override
  public void releaseHistory(HistoryReadDetails details, List<HistoryReadValueId> items) {
    new HistoryReads(services, details).release(items);
  }

  @Override
  public boolean lacksSourceTimes(NodeId node) {
    return state.historyTimes().get(node) == TimestampsToReturn.Server;
  }

  @Override
  public void forget(Class<?> type) {
    state.forget(type);
  }

  @Override
  public StatusCode write(Permit permit, NodeId node, Variant value) {
    return write(permit, node, Optional.empty(), value);
  }

  @Override
  public StatusCode write(Permit permit, NodeId node, Optional<String> indexRange, Variant value) {
    IssuedPermit.require(permit, identity());
    var item =
        new WriteValue(
            node, AttributeId.Value.uid(), indexRange.orElse(null), DataValue.valueOnly(value));
    return only(
        services
            .change(
                WriteResponse.class, header -> new WriteRequest(header, new WriteValue[] {item}))
            .getResults(),
        status -> status);
  }

  @Override
  public List<StatusCode> writeTogether(List<Write> writes) {
    writes.forEach(write -> IssuedPermit.require(write.permit(), identity()));
    WriteValue[] items =
        writes.stream()
            .map(
                write ->
                    new WriteValue(
                        write.node(),
                        AttributeId.Value.uid(),
                        null,
                        DataValue.valueOnly(write.value())))
            .toArray(WriteValue[]::new);
    List<StatusCode> results =
        Requests.listOf(
            services
                .change(WriteResponse.class, header -> new WriteRequest(header, items))
                .getResults());
    if (results.size() != items.length) {
      throw services.outcomeUnknown(results.size() + " results for " + items.length + " writes");
    }
    return results;
  }

  @Override
  public CallMethodResult invoke(Permit permit, CallMethodRequest method) {
    return invokeExplained(permit, method).result();
  }

  @Override
  public Invoked invokeExplained(Permit permit, CallMethodRequest method) {
    IssuedPermit.require(permit, identity());
    CallResponse response =
        services.change(
            CallResponse.class,
            header ->
                new CallRequest(Diagnostics.asking(header), new CallMethodRequest[] {method}));
    CallMethodResult result = only(response.getResults(), CallMethodResult::getStatusCode);
    var diagnostics =
        new Diagnostics(Requests.listOf(response.getResponseHeader().getStringTable()));
    return new Invoked(
        result,
        Requests.listOf(response.getDiagnosticInfos()).stream()
            .flatMap(info -> diagnostics.text(info).stream())
            .findFirst(),
        Requests.listOf(result.getInputArgumentDiagnosticInfos()).stream()
            .map(diagnostics::text)
            .toList());
  }

  private <T> T only(T @Nullable [] results, Function<T, StatusCode> status) {
    if (results == null || results.length != 1) {
      throw services.outcomeUnknown("the response holds no result");
    }

    String name = Statuses.name(status.apply(results[0]));
    if (Statuses.isLostAnswer(status.apply(results[0]))) {
      throw services.outcomeUnknown(name + " from the device behind it").withStatusCode(name);
    }
    return results[0];
  }

  @Override
  public UaSession forCleanup() {
    return new BorrowedSession(services.forCleanup(), unused -> identity());
  }

  @Override
  public SessionExtras detached(Duration timeout) {
    return new BorrowedSession(services.detached(timeout), unused -> identity());
  }

  @Override
  public ValueCodec values() {
    return new ValueCodec(namespaces(), types());
  }

  @Override
  public ServerTypes types() {
    return types;
  }

  @Override
  public <T> T cached(Class<T> type, Supplier<T> create) {
    return state.cached(type, create);
  }

  @Override
  public Optional<OpcUaClient> client() {
    return state.channel().client();
  }

  @Override
  public ToolException failure(String service, ExecutionException cause) {
    return services.failure(service, cause);
  }
}
