package io.github.opcuamcp.tia.internal.bridge.rows;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.tool.ChangeTool;
import io.github.opcuamcp.core.tool.Proposal;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import java.util.function.BiFunction;

/** A changing tool that is declared as data. */
public record ChangeRow<A>(
    ToolSpec spec, Class<A> argumentType, BiFunction<A, ToolCall, Proposal<ObjectNode>> proposal)
    implements ChangeTool<A, ObjectNode> {
  @Override
  public Class<ObjectNode> resultType() {
    return ObjectNode.class;
  }

  @Override
  public Proposal<ObjectNode> describe(A arguments, ToolCall call) {
    return proposal.apply(arguments, call);
  }
}
