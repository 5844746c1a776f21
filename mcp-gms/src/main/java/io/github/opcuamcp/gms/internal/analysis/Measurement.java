package io.github.opcuamcp.gms.internal.analysis;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One characteristic of one part.
 *
 * @param machineVerdict whether the machine found it within tolerance, if it says
 */
record Measurement(
    Origin origin, Specification specification, double value, Optional<Boolean> machineVerdict) {
  /** The result that it comes from. */
  record Origin(
      String resultId, @Nullable String jobId, @Nullable String partId, @Nullable Instant time) {}
}
