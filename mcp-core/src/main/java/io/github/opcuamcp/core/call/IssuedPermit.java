package io.github.opcuamcp.core.call;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.tool.Change;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.Permit;
import io.github.opcuamcp.core.tool.ServerIdentity;
import io.github.opcuamcp.core.tool.ToolException;
import org.jspecify.annotations.Nullable;

/** The only kind of permit that a session takes. The runner alone can make one. */
@Internal
public final class IssuedPermit implements Permit {
  private final Change change;
  private final Outcome record;
  private volatile boolean deferred;
  private volatile boolean ended;

  IssuedPermit(Change change, Outcome record) {
    this.change = change;
    this.record = record;
  }

  /** Throws {@code denied} unless this is a live permit for a plant change on that server. */
  public static void require(@Nullable Permit permit, ServerIdentity server) {
    String fault =
        permit instanceof IssuedPermit issued
            ? issued.fault(server)
            : "was not issued for a change";
    if (fault != null) {
      throw ToolException.denied(
          "The tool's permit " + fault + ", so nothing was sent.",
          "This is a fault of the tool. It must be a ChangeTool that describes a plant change on session.identity(), and makes it in apply.");
    }
  }

  private @Nullable String fault(ServerIdentity server) {
    ServerIdentity approved = change.server();
    if (ended) {
      return "has ended with its change";
    } else if (change.effect().compareTo(Effect.PLANT) < 0) {
      return "is only for the effect " + change.effect().key();
    }
    // An identity that leaves out a configured server has not met that server's rules.
    return approved.name().equalsIgnoreCase(server.name())
            && approved.url().equals(server.url())
            && approved.configuredAs().containsAll(server.configuredAs())
        ? null
        : "is for another server than " + server.name();
  }

  boolean isDeferred() {
    return deferred;
  }

  @Override
  public Outcome deferOutcome() {
    deferred = true;
    return outcome();
  }

  /** Recording the outcome ends the permit. */
  Outcome outcome() {
    return new Outcome() {
      @Override
      public void succeeded() {
        ended = true;
        record.succeeded();
      }

      @Override
      public void failed(ToolException failure) {
        ended = true;
        record.failed(failure);
      }
    };
  }
}
