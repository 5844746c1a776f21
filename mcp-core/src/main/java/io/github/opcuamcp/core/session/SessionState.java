package io.github.opcuamcp.core.session;

import static java.util.Objects.requireNonNullElse;

import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.internal.call.turn.Turns;
import io.github.opcuamcp.core.internal.ua.wire.ServerText;
import io.github.opcuamcp.core.settings.ServerOptions;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.enumerated.TimestampsToReturn;

/** What is known about one OPC UA session. A reconnect starts a new one, with nothing cached. */
final class SessionState {
  /**
   * The services that take a list, with the most items that we send where the server sets no limit.
   */
  enum Batch {
    READ(11705, 5000),
    BROWSE(11710, 1000),
    TRANSLATE(11712, 1000),
    CALL(11709, 100);

    final int limitNode;
    final int ceiling;

    Batch(int limitNode, int ceiling) {
      this.limitNode = limitNode;
      this.ceiling = ceiling;
    }
  }

  private final ServiceChannel channel;
  private final Optional<Duration> timeout;
  private final ServerText text;
  private final OpenRequests open;
  private final LargeAnswers large;
  private final Turns browsing = new Turns();
  private final Map<Batch, BatchLimit> limits = new ConcurrentHashMap<>();
  private final Map<Class<?>, Object> caches = new ConcurrentHashMap<>();
  private volatile NamespaceMap namespaces = NamespaceMap.of();
  private volatile boolean severalAtOnce = true;
  private volatile Optional<Integer> serviceLevel = Optional.empty();
  private volatile TimestampsToReturn readTimes = TimestampsToReturn.Both;
  private final Map<NodeId, TimestampsToReturn> historyTimes = new ConcurrentHashMap<>();
  private final Map<NodeId, String> methodNames = new ConcurrentHashMap<>();

  SessionState(ServiceChannel channel, ServerOptions options) {
    this.channel = channel;
    this.timeout = options.timeout();
    if (channel.client().map(OpcUaClient::getTransport).orElse(null)
        instanceof AtMostOnceTransport transport) {
      text = transport.text();
      open = transport.openRequests();
      large = transport.largeAnswers();
    } else {
      text = new ServerText(options.charset());
      open = new OpenRequests();
      large = new LargeAnswers();
    }
  }

  Optional<Duration> timeout() {
    return timeout;
  }

  ServerText text() {
    return text;
  }

  LargeAnswers largeAnswers() {
    return large;
  }

  OpenRequests openRequests() {
    return open;
  }

  /** The turns at the server's browse continuation points. */
  Turns browsing() {
    return browsing;
  }

  ServiceChannel channel() {
    return channel;
  }

  NamespaceMap namespaces() {
    return namespaces;
  }

  /** Namespaces that were only added leave what is cached valid. */
  synchronized void update(NamespaceMap current) {
    if (Collections.indexOfSubList(current.uris(), namespaces.uris()) != 0) {
      caches.clear();
      methodNames.clear();
    }
    namespaces = current;
  }

  BatchLimit limit(Batch batch) {
    return limits.computeIfAbsent(batch, service -> new BatchLimit(service.ceiling));
  }

  <T> T cached(Class<T> type, Supplier<T> create) {
    Object known = caches.get(type);
    if (known == null) {
      // Made outside the map's lock, as it may need the network and other caches.
      T made = create.get();
      known = requireNonNullElse(caches.putIfAbsent(type, made), made);
    }
    return type.cast(known);
  }

  void forget(Class<?> cached) {
    caches.remove(cached);
  }

  /** As it was last read. */
  Optional<Integer> serviceLevel() {
    return serviceLevel;
  }

  void serviceLevel(DataValue read) {
    serviceLevel =
        read.statusCode().isGood() && read.value().value() instanceof Number level
            ? Optional.of(level.intValue())
            : Optional.empty();
  }

  /** The timestamps that the server takes in a Read. */
  TimestampsToReturn readTimes() {
    return readTimes;
  }

  void readTimes(TimestampsToReturn taken) {
    readTimes = taken;
  }

  /** The nodes whose history cannot be asked for with source times, and what they take. */
  Map<NodeId, TimestampsToReturn> historyTimes() {
    return historyTimes;
  }

  Map<NodeId, String> methodNames() {
    return methodNames;
  }

  /** False once the server has been overloaded by a {@link Pipeline}. */
  boolean takesSeveralAtOnce() {
    return severalAtOnce;
  }

  void sendOneAtATime() {
    severalAtOnce = false;
  }
}
