package io.github.opcuamcp.core.internal.platform.subscription;

import java.time.Instant;
import java.util.Optional;

/**
 * When a notification came. A poll has no message, and a lent client that is not built on our
 * transport hides its messages; there the PublishTime is empty, and deliveries are counted from 1.
 *
 * @param time by the host's clock
 * @param publishTime by the server's clock
 */
public record Receipt(Instant time, Optional<Instant> publishTime, long sequenceNumber) {}
