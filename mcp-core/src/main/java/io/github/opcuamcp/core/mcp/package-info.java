/** Adapters that put a tool set on the MCP SDK's servers. They hand the SDK only maps and lists. */
@NullMarked
package io.github.opcuamcp.core.mcp;

import org.jspecify.annotations.NullMarked;
