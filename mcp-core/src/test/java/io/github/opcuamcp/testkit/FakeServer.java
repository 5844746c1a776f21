package io.github.opcuamcp.testkit;

import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.session.LentSession;
import io.github.opcuamcp.core.session.ServiceChannel;
import io.github.opcuamcp.core.session.SessionInfo;
import io.github.opcuamcp.core.tool.ToolCall;
import java.net.URL;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.UaServiceFaultException;
import org.eclipse.milo.opcua.stack.core.security.SecurityPolicy;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.UaResponseMessageType;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseNextRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.RequestHeader;
import org.eclipse.milo.opcua.stack.core.types.structured.ResponseHeader;
import org.eclipse.milo.opcua.stack.core.types.structured.ServiceFault;
import org.eclipse.milo.opcua.stack.core.types.structured.TranslateBrowsePathsToNodeIdsRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.WriteRequest;

/**
 * A mocked session: a small address space in memory, under the real batching, paging and error
 * handling. It counts requests, and any service can be replaced with {@link #on}.
 */
public final class FakeServer {
  /** The URI of namespace 1. */
  public static final String NAMESPACE = "urn:fake";

  public static final String URL = "opc.tcp://fake.invalid:4840";

  /** Answers one service. It runs on a thread of its own, so it may block. */
  @FunctionalInterface
  public interface Handler<Q> {
    UaResponseMessageType handle(Q request) throws Exception;
  }

  private final FakeAddressSpace nodes = new FakeAddressSpace();
  private final Map<Class<?>, Handler<UaRequestMessageType>> handlers = new ConcurrentHashMap<>();
  private final List<UaRequestMessageType> requests = new CopyOnWriteArrayList<>();
  private final AtomicInteger sessions = new AtomicInteger();

  private volatile FakeSubscriptions subscriptions;

  public FakeServer() {
    namespaces(NAMESPACE);
    on(ReadRequest.class, nodes::read);
    on(WriteRequest.class, nodes::write);
    on(BrowseRequest.class, nodes::browse);
    on(BrowseNextRequest.class, nodes::browseNext);
    on(TranslateBrowsePathsToNodeIdsRequest.class, nodes::translate);
  }

  /** The header of a Good response. */
  public static ResponseHeader good() {
    return new ResponseHeader(DateTime.now(), uint(0), StatusCode.GOOD, null, null, null);
  }

  /** What a handler throws to answer with a ServiceFault. */
  public static UaServiceFaultException fault(long status) {
    return new UaServiceFaultException(
        new ServiceFault(
            new ResponseHeader(DateTime.now(), uint(0), new StatusCode(status), null, null, null)));
  }

  public FakeAddressSpace nodes() {
    return nodes;
  }

  /** Switches subscriptions on, for the sessions that follow. Without them a watch polls. */
  public synchronized FakeSubscriptions subscriptions() {
    if (subscriptions == null) {
      subscriptions = new FakeSubscriptions(this);
    }
    return subscriptions;
  }

  /** Sets the namespaces from index 1 on. */
  public FakeServer namespaces(String... uris) {
    nodes.set(
        NodeIds.Server_NamespaceArray,
        AttributeId.Value,
        NamespaceMap.of(uris).uris().toArray(String[]::new));
    return this;
  }

  public <Q extends UaRequestMessageType> FakeServer on(Class<Q> service, Handler<Q> handler) {
    handlers.put(service, request -> handler.handle(service.cast(request)));
    return this;
  }

  /** The requests of a kind so far; {@code UaRequestMessageType.class} gives all. */
  public <Q> List<Q> requests(Class<Q> service) {
    return requests.stream().filter(service::isInstance).map(service::cast).toList();
  }

  public void forgetRequests() {
    requests.clear();
  }

  /** Ends the current session, as a restart does. The next call gets a new one. */
  public void restart() {
    sessions.incrementAndGet();
  }

  /** This server as a session that every caller may use. */
  public LentSession lend(String name) {
    return LentSession.of(name, URL, () -> new Channel(sessions.incrementAndGet()))
        .grantedTo(caller -> true);
  }

  private final class Channel implements ServiceChannel {
    private final int number;

    private final Optional<OpcUaClient> client;

    Channel(int number) {
      this.number = number;
      this.client = Optional.ofNullable(subscriptions).map(fake -> fake.client(this));
    }

    @Override
    public Optional<OpcUaClient> client() {
      return client;
    }

    @Override
    public CompletableFuture<UaResponseMessageType> send(
        Function<RequestHeader, UaRequestMessageType> build, Duration timeout) {
      if (!isOpen()) {
        return CompletableFuture.failedFuture(fault(StatusCodes.Bad_SessionIdInvalid));
      }
      UaRequestMessageType request =
          build.apply(
              new RequestHeader(
                  NodeId.NULL_VALUE,
                  DateTime.now(),
                  uint(requests.size()),
                  uint(0),
                  null,
                  uint(timeout.toMillis()),
                  null));
      requests.add(request);
      var answer = new CompletableFuture<UaResponseMessageType>();
      var thread =
          new Thread(
              () -> {
                try {
                  answer.complete(
                      handlers
                          .getOrDefault(
                              request.getClass(),
                              unused -> {
                                throw fault(StatusCodes.Bad_ServiceUnsupported);
                              })
                          .handle(request));
                } catch (Exception | AssertionError e) {
                  answer.completeExceptionally(e);
                }
              },
              "fake-server");
      thread.setDaemon(true);
      thread.start();
      return answer;
    }

    @Override
    public CompletableFuture<UaResponseMessageType> sendOnce(
        Function<RequestHeader, UaRequestMessageType> request, ToolCall call) {
      call.checkpoint();
      return send(request, call.remaining());
    }

    @Override
    public SessionInfo info() {
      return new SessionInfo(
          URL,
          "None",
          SecurityPolicy.None.getUri(),
          "Anonymous",
          Optional.empty(),
          "i=" + number,
          "fake",
          NAMESPACE,
          false,
          Instant.EPOCH);
    }

    @Override
    public boolean isOpen() {
      return sessions.get() == number;
    }

    @Override
    public void markLost() {
      sessions.compareAndSet(number, number + 1);
    }
  }
}
