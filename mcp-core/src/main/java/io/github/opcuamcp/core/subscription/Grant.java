package io.github.opcuamcp.core.subscription;

/**
 * What an item really gets, which may be less than was asked. A change that comes and goes between
 * two samples is not seen, and nobody reports it as lost.
 *
 * @param queueSize how many changes are kept from one message to the next
 * @param filtered false if its deadband or where clause is not applied
 */
public record Grant(
    double samplingMillis,
    long queueSize,
    double publishingMillis,
    boolean polled,
    boolean filtered) {
  /** The shortest time for which a value must hold in order to be seen for sure. */
  public double resolutionMillis() {
    return Math.max(samplingMillis, publishingMillis / Math.max(1, queueSize));
  }
}
