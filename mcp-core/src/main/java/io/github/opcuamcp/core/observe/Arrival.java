package io.github.opcuamcp.core.observe;

import java.time.Instant;

/**
 * When a notification came.
 *
 * @param time by the host's clock, as Milo does not hand on the server's PublishTime
 * @param sequenceNumber the place of its message among the subscription's messages, from 1
 */
public record Arrival(Instant time, long sequenceNumber) {}
