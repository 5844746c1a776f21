package io.github.opcuamcp.core.subscription;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.tool.Doc;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Optional;

/** What the server granted, as a reply shows it. */
@Internal
public record Granted(
    @Doc("A change that comes and goes between two samples is not seen.") double samplingIntervalMs,
    long queueSize,
    double publishingIntervalMs,
    @Doc("True if no subscription was to be had, so that the values were read again and again.")
        boolean polled) {

  public static Granted of(Grant grant) {
    return new Granted(
        grant.samplingMillis(), grant.queueSize(), grant.publishingMillis(), grant.polled());
  }

  /** See {@link Grant#resolutionMillis}. */
  public double resolution() {
    return new Grant(samplingIntervalMs, queueSize, publishingIntervalMs, polled, false)
        .resolutionMillis();
  }

  /** That of the variable which is seen worst. */
  public static Granted worst(Collection<Grant> grants) {
    return of(Collections.max(grants, Comparator.comparingDouble(Grant::resolutionMillis)));
  }

  /** Says so if a watch saw less than it asked for. */
  public static Optional<String> note(Collection<Grant> grants) {
    long worst = Math.round(grants.stream().mapToDouble(Grant::resolutionMillis).max().orElse(0));
    String missed =
        "a change that lasted less than "
            + worst
            + " ms may be missing, and is not counted as dropped.";
    if (grants.stream().anyMatch(Grant::polled)) {
      return Optional.of("No subscription was to be had, so values were polled: " + missed);
    }
    return worst > Window.SAMPLING.toMillis()
        ? Optional.of("The server samples more slowly than was asked: " + missed)
        : Optional.empty();
  }
}
