package io.github.opcuamcp.core.settings;

import io.github.opcuamcp.core.tool.IgnoreCase;
import io.github.opcuamcp.core.tool.JsonName;

/** The protection of a connection's messages, from least to most. */
@IgnoreCase
public enum SecurityMode {
  @JsonName("None")
  NONE("None"),
  @JsonName("Sign")
  SIGN("Sign"),
  @JsonName("SignAndEncrypt")
  SIGN_AND_ENCRYPT("SignAndEncrypt");

  private final String key;

  SecurityMode(String key) {
    this.key = key;
  }

  /** The name in OPC 10000-4. */
  public String key() {
    return key;
  }
}
