package io.github.opcuamcp.core.internal.tools.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.call.ToolFilter;
import io.github.opcuamcp.core.policy.Access;
import io.github.opcuamcp.core.policy.Policy;
import io.github.opcuamcp.core.tool.Change;
import io.github.opcuamcp.core.tool.Decision;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Shows the host's filters and policy the {@code WriteValue} call that would make a change. The
 * runner does so for writes that the arguments spell out, but a snapshot's are known only once the
 * server is read.
 */
record SingleWrites(Set<ToolFilter> filters, Policy policy) {
  /** The first refusal, if there is one. Nothing is run. */
  Optional<Decision> refusal(JsonNode arguments, Change change, ToolCall call) {
    requireFiltersPass(arguments, call);
    return Stream.of(Optional.<Change>empty(), Optional.of(change))
        .map(
            known ->
                policy.decide(
                    new Access(call.caller(), "WriteValue", Effect.PLANT, arguments, known)))
        .filter(decision -> !decision.permitted())
        .findFirst();
  }

  private void requireFiltersPass(JsonNode arguments, ToolCall call) {
    var invocation = new ToolFilter.Invocation(WriteValue.SPEC, arguments, call);
    var passed = new AtomicBoolean();
    Supplier<Reply> chain =
        () -> {
          passed.set(true);
          return Reply.of(new ToolException(ErrorKind.CANCELLED, "WriteValues makes this write."));
        };
    for (ToolFilter filter : Lists.reverse(List.copyOf(filters))) {
      Supplier<Reply> next = chain;
      chain = () -> filter.filter(invocation, next);
    }
    try {
      JsonNode reply = chain.get().json();
      if (!passed.get()) {
        throw new ToolException(
                reply.path("kind").asText(ErrorKind.DENIED),
                reply.path("message").asText("A filter refused it."))
            .withHint(reply.path("hint").asText());
      }
    } catch (RuntimeException e) {
      // What a filter makes of the stand-in reply is no refusal.
      if (!passed.get()) {
        throw e;
      }
    }
  }
}
