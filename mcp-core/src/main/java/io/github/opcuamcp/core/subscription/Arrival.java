package io.github.opcuamcp.core.subscription;

import java.time.Instant;
import java.util.Optional;

/**
 * When a notification came. A poll has no message, and a lent client that is not built on {@code
 * AtMostOnceTransport} hides its messages; there the PublishTime is empty, and the messages are
 * counted from 1.
 *
 * @param time by the host's clock
 * @param publishTime by the server's clock
 * @param sequenceNumber the number of its message in the subscription
 */
public record Arrival(Instant time, Optional<Instant> publishTime, long sequenceNumber) {}
