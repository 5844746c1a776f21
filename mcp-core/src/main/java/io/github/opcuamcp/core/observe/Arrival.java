package io.github.opcuamcp.core.observe;

import io.github.opcuamcp.core.internal.platform.subscription.Receipt;
import java.time.Instant;
import java.util.Optional;

/**
 * When a notification came. A lent client that is not built on {@code AtMostOnceTransport} hides
 * its messages; there the PublishTime is empty, and the messages are counted from 1.
 *
 * @param time by the host's clock
 * @param publishTime by the server's clock
 * @param sequenceNumber the number of its message in the subscription
 */
public record Arrival(Instant time, Optional<Instant> publishTime, long sequenceNumber) {
  static Arrival of(Receipt receipt) {
    return new Arrival(receipt.time(), receipt.publishTime(), receipt.sequenceNumber());
  }
}
