package io.github.opcuamcp.core.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.internal.Internal;
import java.util.Optional;

/**
 * The SDK gives up a question when the HTTP response of its call ends, though the person's dialog
 * is still open. A transport that goes on listening puts one of these in its context, under {@link
 * #KEY}.
 */
@Internal
@FunctionalInterface
public interface LateAnswer {
  String KEY = LateAnswer.class.getName();

  /** Waits for the elicitation result of the call's last question; empty if none comes. */
  Optional<JsonNode> await();
}
