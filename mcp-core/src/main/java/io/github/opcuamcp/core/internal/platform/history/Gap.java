package io.github.opcuamcp.core.internal.platform.history;

/**
 * A time, in {@link Ticks}, of which a source knows that it knows nothing.
 *
 * @param cause in snake case, such as {@code connection_lost}
 */
public record Gap(long start, long end, String cause) {}
