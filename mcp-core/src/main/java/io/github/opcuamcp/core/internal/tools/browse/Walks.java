package io.github.opcuamcp.core.internal.tools.browse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.github.opcuamcp.core.session.UaSession;
import java.time.Duration;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;

/** A session's recent walks. They expire quickly, since a server can add nodes at any time. */
final class Walks {
  private record Key(NodeId start, int maxDepth) {}

  private final Cache<Key, Walk> recent =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(4)
          .softValues()
          .expireAfterWrite(Duration.ofMinutes(1))
          .build();

  static Walks of(UaSession session) {
    return session.cached(Walks.class, Walks::new);
  }

  Walk recentOrNew(NodeId start, int maxDepth) {
    return recent
        .asMap()
        .computeIfAbsent(new Key(start, maxDepth), key -> new Walk(start, maxDepth));
  }

  /** Keeps a walk for another minute. */
  void keep(NodeId start, int maxDepth, Walk walk) {
    recent.put(new Key(start, maxDepth), walk);
  }
}
