package io.github.opcuamcp.core.internal.space.model;

import io.github.opcuamcp.core.tool.ToolException;

/** What one read may take in. Past a limit it fails; it never returns a part. */
public record ReadLimits(int elements, int references) {
  /** The error for any count or byte limit that was passed. */
  public static ToolException exceeded(String message, String hint) {
    return ToolException.limitExceeded(message, hint).withStatusCode("BadEncodingLimitsExceeded");
  }
}
