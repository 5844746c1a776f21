package io.github.opcuamcp.http.internal.login;

import io.github.opcuamcp.core.internal.call.rpc.Message;

/** A request that is not served. The message is for the client, and holds nothing that it sent. */
public final class Refusal extends Exception {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final int code;

  public Refusal(int status, String message) {
    this(status, status == 400 ? Message.INVALID_REQUEST : -32000, message);
  }

  public Refusal(int status, int code, String message) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
  }

  /** The HTTP status. */
  public int status() {
    return status;
  }

  /** The JSON-RPC error code. */
  public int code() {
    return code;
  }
}
