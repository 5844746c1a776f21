package io.github.opcuamcp.recorder.internal.store;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.Meaning;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.subscription.Grant;
import io.github.opcuamcp.core.internal.platform.subscription.Granted;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What is needed to read a series while its server is off.
 *
 * @param above the nodes through which a {@code below} entry found it
 */
public record Facts(
    String name,
    Optional<String> unit,
    NodeAddress type,
    int valueRank,
    Meaning.Kind kind,
    Map<String, String> labels,
    List<NodeAddress> above,
    double deadband,
    Optional<Granted> granted) {
  public Facts with(Grant grant, double appliedDeadband) {
    return new Facts(
        name,
        unit,
        type,
        valueRank,
        kind,
        labels,
        above,
        appliedDeadband,
        Optional.of(Granted.of(grant)));
  }

  /** How far before a heartbeat a change can lie that has not been sent yet, in ticks. */
  public long margin() {
    return granted
        .map(
            given ->
                (long)
                    ((given.samplingIntervalMs() + given.publishingIntervalMs()) * Ticks.PER_MILLI))
        .orElse(0L);
  }

  /**
   * The age at which a heartbeat is overdue: three idle publishing cycles, and the way to the
   * store.
   */
  long patience() {
    return 2 * Ticks.PER_SECOND
        + granted
            .map(given -> (long) (3 * given.publishingIntervalMs() * Ticks.PER_MILLI))
            .orElse(0L);
  }
}
