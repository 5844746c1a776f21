package io.github.opcuamcp.core.session;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The requests that a server still has time to answer. Many servers work through a connection's
 * requests in order, so behind a slow one everything is silent, keep-alives too.
 */
final class OpenRequests {
  private record Open(long sentAt, long deadline, CompletableFuture<?> answer) {}

  private final Set<Open> open = ConcurrentHashMap.newKeySet();

  void expect(CompletableFuture<?> answer, Duration patience) {
    long now = System.nanoTime();
    var request = new Open(now, now + patience.toNanos(), answer);
    open.add(request);
    var unused = answer.whenComplete((response, failure) -> open.remove(request));
  }

  /** True if a request that went out before this {@link System#nanoTime} is within its deadline. */
  boolean explainSilenceSince(long time) {
    long now = System.nanoTime();
    return open.stream()
        .anyMatch(request -> request.sentAt() - time <= 0 && request.deadline() - now > 0);
  }
}
