package io.github.opcuamcp.core.signal;

/** A place in a history: after the first {@code skip} entries that have this time. */
public record Position(long time, long skip) {}
