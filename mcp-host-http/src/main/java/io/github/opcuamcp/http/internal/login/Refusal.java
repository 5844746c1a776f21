package io.github.opcuamcp.http.internal.login;

/** A request that is not served. The message is for the client, and holds nothing that it sent. */
public final class Refusal extends Exception {
  private static final long serialVersionUID = 1L;

  private final int status;

  public Refusal(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  /** The HTTP status. */
  public int status() {
    return status;
  }
}
