package io.github.opcuamcp.core.session;

import static java.util.Objects.requireNonNullElse;

import io.github.opcuamcp.core.address.NamespaceMap;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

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
  private final Map<Batch, Integer> limits = new ConcurrentHashMap<>();
  private final Map<Class<?>, Object> caches = new ConcurrentHashMap<>();
  private volatile NamespaceMap namespaces = NamespaceMap.of();

  SessionState(ServiceChannel channel) {
    this.channel = channel;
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
    }
    namespaces = current;
  }

  int limit(Batch batch) {
    return limits.getOrDefault(batch, batch.ceiling);
  }

  void lowerLimit(Batch batch, long limit) {
    limits.merge(batch, (int) Math.max(1, Math.min(limit, batch.ceiling)), Math::min);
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
}
