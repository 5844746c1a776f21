package io.github.opcuamcp.core.settings;

import java.util.Locale;

/** A kind of change that an operator has switched on. */
public enum Permission {
  /** Changes to an offline engineering project. */
  PROJECT,
  /** Writes and calls on servers that have no rules. */
  PLANT,
  /** Downloads to a controller, and its secrets. */
  DEPLOY,
  /** Accepting an unknown server certificate for one connection, without asking a person. */
  TRUST;

  /** The name in settings. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
