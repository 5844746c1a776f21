package io.github.opcuamcp.host.settings;

/** The command line or the settings are wrong. The message says where, and how to mend it. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UsageException(String message) {
    super(message);
  }
}
