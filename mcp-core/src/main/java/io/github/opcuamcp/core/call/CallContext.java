package io.github.opcuamcp.core.call;

import io.github.opcuamcp.core.approval.Approver;
import io.github.opcuamcp.core.tool.Caller;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a transport knows about one call.
 *
 * @param asker asks the person at the client, if the client can be asked
 * @param cancelled tells whether the client has withdrawn the call. An interrupt counts too
 */
public record CallContext(
    Caller caller,
    Optional<Approver> asker,
    Optional<ProgressListener> progress,
    BooleanSupplier cancelled) {
  /** Receives a call's progress. */
  @FunctionalInterface
  public interface ProgressListener {
    void progress(double done, @Nullable Double total, String message);
  }

  public static CallContext of(Caller caller) {
    return new CallContext(caller, Optional.empty(), Optional.empty(), () -> false);
  }

  public CallContext withAsker(Approver approver) {
    return new CallContext(caller, Optional.of(approver), progress, cancelled);
  }

  public CallContext withProgress(ProgressListener listener) {
    return new CallContext(caller, asker, Optional.of(listener), cancelled);
  }

  public CallContext withCancellation(BooleanSupplier signal) {
    return new CallContext(caller, asker, progress, signal);
  }
}
