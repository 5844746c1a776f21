package io.github.opcuamcp.core.settings;

import java.util.Locale;

/** When a person must agree to a plant or deploy change. */
public enum ApprovalMode {
  /** Always. If the client cannot be asked, the person answers at a terminal. */
  REQUIRED,
  /** Only if the client or the host can ask. */
  WHEN_POSSIBLE,
  /** Never. */
  OFF;

  /** The name in settings. */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
