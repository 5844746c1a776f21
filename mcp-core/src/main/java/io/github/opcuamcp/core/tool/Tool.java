package io.github.opcuamcp.core.tool;

/** A tool that changes nothing beyond this process and its transfer root. */
public non-sealed interface Tool<A, R> extends AnyTool<A, R> {
  /** Runs with validated arguments. Blocks, and reports failure as a {@link ToolException}. */
  R call(A arguments, ToolCall call);
}
