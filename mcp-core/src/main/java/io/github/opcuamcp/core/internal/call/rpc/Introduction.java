package io.github.opcuamcp.core.internal.call.rpc;

/** What a server says of itself. */
public record Introduction(String name, String version, String instructions) {}
