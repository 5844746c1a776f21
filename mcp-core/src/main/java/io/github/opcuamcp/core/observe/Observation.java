package io.github.opcuamcp.core.observe;

import io.github.opcuamcp.core.internal.Internal;
import java.util.List;

/**
 * What a window saw.
 *
 * @param dropped what came past the limit, and one for each gap that the server reported. A gap can
 *     hide several notifications
 */
@Internal
public record Observation<T>(List<T> items, boolean limitReached, int dropped) {
  /** {@code LimitReached} or {@code WindowElapsed}. */
  public String completionReason() {
    return limitReached ? "LimitReached" : "WindowElapsed";
  }
}
