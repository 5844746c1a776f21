package io.github.opcuamcp.core.tool;

import java.util.Locale;

/** The most that a call can change, from least to most. */
public enum Effect {
  /** Nothing. Such a call is repeated once if its connection breaks. */
  READ,
  /** This process's sessions, or files under the transfer root. */
  LOCAL,
  /** An offline engineering project. Needs permission; audited. */
  PROJECT,
  /** A running plant. Needs permission and approval; audited. */
  PLANT,
  /** A controller's program or secrets. Needs permission and approval; audited. */
  DEPLOY;

  /** The name in settings, replies and the audit log. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
