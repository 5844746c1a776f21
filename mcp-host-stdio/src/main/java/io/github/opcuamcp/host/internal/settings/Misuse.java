package io.github.opcuamcp.host.internal.settings;

/** The command line or the settings are wrong. The message says where, and how to mend it. */
public final class Misuse extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Misuse(String message) {
    super(message);
  }
}
