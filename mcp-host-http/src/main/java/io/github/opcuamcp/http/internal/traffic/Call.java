package io.github.opcuamcp.http.internal.traffic;

/** A running request. Tools look at its cancellation as they wait, so no thread is interrupted. */
public final class Call {
  private final String session;
  private final String id;
  private final boolean changes;
  private volatile boolean withdrawn;
  private volatile boolean stopped;

  /**
   * @param session empty in the 2026 protocol
   * @param id as JSON text
   * @param changes whether it may change something that outlasts this process
   */
  public Call(String session, String id, boolean changes) {
    this.session = session;
    this.id = id;
    this.changes = changes;
  }

  boolean isIn(String other) {
    return session.equals(other);
  }

  boolean hasId(String other) {
    return id.equals(other);
  }

  /** The client wants no answer. */
  public void withdraw() {
    withdrawn = true;
  }

  void stopUnlessChanging() {
    stopped = !changes;
  }

  public boolean isWithdrawn() {
    return withdrawn;
  }

  public boolean isCancelled() {
    return withdrawn || stopped;
  }
}
