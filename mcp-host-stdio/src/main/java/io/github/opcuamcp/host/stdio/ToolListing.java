package io.github.opcuamcp.host.stdio;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.call.BoundTool;

/** A tool as {@code tools/list} shows it. */
public final class ToolListing {
  private ToolListing() {}

  public static JsonNode of(BoundTool<?, ?> tool) {
    return io.github.opcuamcp.host.internal.protocol.ToolListing.of(tool);
  }
}
