package io.github.opcuamcp.recorder.internal.store;

import java.util.List;

/**
 * A process that records a server, or would.
 *
 * @param listed true if its settings have a {@code record} list for the server
 */
public record Presence(
    String process, boolean holds, boolean unattended, boolean listed, List<String> problems) {}
