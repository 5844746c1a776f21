package io.github.opcuamcp.core.call;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import java.util.function.Supplier;

/**
 * A host's own step around every tool and resource read. It runs after decoding and before the
 * policy. Its refusals are audited.
 */
@FunctionalInterface
public interface ToolFilter {
  /**
   * The name under which a filter sees a resource read, whose one argument is {@code uri}. The
   * reply is the content if that is JSON, and otherwise has it under {@code text}.
   */
  String READ_RESOURCE = "read_resource";

  /**
   * A call as a filter sees it.
   *
   * @param arguments validated, and without secrets
   */
  record Invocation(ToolSpec spec, JsonNode arguments, ToolCall call) {}

  /** Returns what {@code next} gives, or throws a {@link ToolException} to refuse the call. */
  Reply filter(Invocation invocation, Supplier<Reply> next);
}
