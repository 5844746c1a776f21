package io.github.opcuamcp.core.mcp;

import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.CallContext;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.json.Json;
import io.modelcontextprotocol.common.McpTransportContext;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a transport of one's own can add to a call, under {@link #KEY} in its transport context.
 *
 * @param argumentsJson the arguments as the client sent them. The SDK's parser hides a repeated key
 *     and rounds decimals
 * @param cancelled tells whether the client has withdrawn the call
 * @param structuredContent gives what the transport's mapper writes as {@code structuredContent}
 */
public record CallHooks(
    Optional<String> argumentsJson,
    BooleanSupplier cancelled,
    Function<Reply, Object> structuredContent) {
  public static final String KEY = CallHooks.class.getName();

  static CallHooks in(McpTransportContext context) {
    return context.get(KEY) instanceof CallHooks hooks
        ? hooks
        : new CallHooks(Optional.empty(), () -> false, reply -> Json.toMap(reply.json()));
  }

  Reply call(
      ToolSet tools, String tool, @Nullable Map<String, Object> arguments, CallContext context) {
    CallContext cancellable = context.withCancellation(cancelled);
    return argumentsJson.isPresent()
        ? tools.call(tool, argumentsJson.get(), cancellable)
        : tools.call(tool, arguments == null ? Json.object() : Json.of(arguments), cancellable);
  }
}
