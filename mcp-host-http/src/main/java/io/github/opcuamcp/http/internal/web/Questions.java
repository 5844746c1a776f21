package io.github.opcuamcp.http.internal.web;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.github.opcuamcp.core.approval.ApprovalRequest;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.mcp.LateAnswer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Hears the answers to questions whose calls have ended, which the SDK no longer takes. */
final class Questions {
  private record Key(String session, JsonNode id) {}

  private final Cache<Key, Asking> open =
      CacheBuilder.newBuilder().expireAfterWrite(ApprovalRequest.LIFETIME).build();

  /** One call's questions. */
  final class Asking implements LateAnswer, AutoCloseable {
    private final String session;
    private volatile @Nullable CompletableFuture<Optional<JsonNode>> answer;
    private volatile boolean over;

    private Asking(String session) {
      this.session = session;
    }

    /** Sees an event before the client does. Inside a JSON string the quotes would be escaped. */
    void sending(String event) {
      if (!session.isEmpty() && event.contains("\"method\":\"elicitation/create\"")) {
        answer =
            new CompletableFuture<Optional<JsonNode>>()
                .completeOnTimeout(
                    Optional.empty(), ApprovalRequest.LIFETIME.toMillis(), TimeUnit.MILLISECONDS);
        open.put(
            new Key(session, Json.parse(event.substring(event.indexOf('{'))).path("id")), this);
      }
    }

    @Override
    public Optional<JsonNode> await() {
      CompletableFuture<Optional<JsonNode>> last = answer;
      return last == null ? Optional.empty() : last.join();
    }

    @Override
    public void close() {
      over = true;
    }
  }

  Asking during(String session) {
    return new Asking(session);
  }

  /** True if the response is to a question that the SDK has given up. */
  boolean takeLate(String session, JsonNode response) {
    Asking asking = open.asMap().remove(new Key(session, response.path("id")));
    if (asking == null) {
      return false;
    }
    requireNonNull(asking.answer).complete(Optional.of(response.path("result")));
    return asking.over;
  }
}
