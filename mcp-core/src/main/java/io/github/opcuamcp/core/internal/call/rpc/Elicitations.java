package io.github.opcuamcp.core.internal.call.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.github.opcuamcp.core.approval.ApprovalRequest;
import io.github.opcuamcp.core.approval.Unanswered;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.mcp.ApprovalForm;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The questions that we have put to the client, in the protocols where a server can ask. */
final class Elicitations {
  private final Map<Object, CompletableFuture<JsonNode>> open = new ConcurrentHashMap<>();
  private volatile boolean inputEnded;

  /**
   * Blocks until the person answers.
   *
   * @throws Unanswered after silence, an error, a dismissal or the end of the input
   */
  boolean ask(ApprovalRequest request, LineWriter out) {
    String id = UUID.randomUUID().toString();
    var answer = new CompletableFuture<JsonNode>();
    open.put(id, answer);
    try {
      if (inputEnded) {
        throw new Unanswered("has gone");
      }
      out.request(
          id,
          "elicitation/create",
          Json.object()
              .put("message", request.question())
              .set("requestedSchema", Json.of(ApprovalForm.schema())));
      JsonNode result = answer.get(ApprovalRequest.LIFETIME.toSeconds(), TimeUnit.SECONDS);
      if (result.isNull()) {
        throw new Unanswered("has gone");
      }
      return ApprovalForm.isYes(result.path("action").asText(), Json.toMap(result.path("content")));
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      // Lets the client take its dialog down.
      out.notification("notifications/cancelled", Json.object().put("requestId", id));
      throw new Unanswered("did not answer");
    } finally {
      open.remove(id);
    }
  }

  void answer(Message response) {
    Optional.ofNullable(response.id())
        .map(open::get)
        .ifPresent(
            waiting ->
                waiting.complete(
                    response.json().has("error")
                        ? MissingNode.getInstance()
                        : response.json().path("result")));
  }

  void endOfInput() {
    inputEnded = true;
    open.values().forEach(waiting -> waiting.complete(NullNode.instance));
  }
}
