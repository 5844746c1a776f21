package io.github.opcuamcp.core.mcp;

import io.github.opcuamcp.core.internal.Internal;

/** What a server says of itself. */
@Internal
public record Introduction(String name, String version, String instructions) {}
