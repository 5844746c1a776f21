package io.github.opcuamcp.core.mcp;

import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.ToolSpec;

/** A tool's MCP annotations, from its effect. */
record Hints(boolean readOnly, boolean destructive, boolean idempotent, boolean openWorld) {
  static Hints of(ToolSpec spec) {
    return new Hints(
        spec.effect() == Effect.READ,
        spec.effect().compareTo(Effect.LOCAL) > 0,
        spec.idempotent(),
        spec.openWorld());
  }
}
