package io.github.opcuamcp.core.session;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;

/**
 * The requests that a server still has time to answer. Many servers work through a connection's
 * requests in order, so behind a slow one everything is silent, keep-alives too.
 */
final class OpenRequests {
  private record Open(long sentAt, long deadline) {}

  private final Map<Future<?>, Open> open = new ConcurrentHashMap<>();

  void expect(CompletableFuture<?> answer, Duration patience) {
    long now = System.nanoTime();
    open.put(answer, new Open(now, now + patience.toNanos()));
    var unused = answer.whenComplete((response, failure) -> open.remove(answer));
  }

  /** True if a request that went out before this {@link System#nanoTime} is within its deadline. */
  boolean explainSilenceSince(long time) {
    long now = System.nanoTime();
    return open.values().stream()
        .anyMatch(request -> request.sentAt() - time <= 0 && request.deadline() - now > 0);
  }
}
