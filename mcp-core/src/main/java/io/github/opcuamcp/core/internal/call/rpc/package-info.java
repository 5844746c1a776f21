/** JSON-RPC for MCP, whatever carries it. */
@NullMarked
package io.github.opcuamcp.core.internal.call.rpc;

import org.jspecify.annotations.NullMarked;
