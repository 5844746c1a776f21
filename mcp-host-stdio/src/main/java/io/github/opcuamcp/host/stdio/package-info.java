/**
 * MCP over stdio for both protocol eras. The SDK's own transport exits on a malformed line, ignores
 * cancellation, and loses replies when calls overlap.
 */
@NullMarked
package io.github.opcuamcp.host.stdio;

import org.jspecify.annotations.NullMarked;
