package io.github.opcuamcp.core.internal.platform.history;

/** A place in a history: after the first {@code skip} entries that have this time. */
public record Position(long time, long skip) {}
