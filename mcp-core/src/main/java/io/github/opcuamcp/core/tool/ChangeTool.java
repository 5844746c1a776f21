package io.github.opcuamcp.core.tool;

/** A tool that only describes its change; policy, approval and audit decide whether it is made. */
public non-sealed interface ChangeTool<A, R> extends AnyTool<A, R> {
  /** May read, but changes nothing. It can run more than once for one approved change. */
  Proposal<R> describe(A arguments, ToolCall call);
}
