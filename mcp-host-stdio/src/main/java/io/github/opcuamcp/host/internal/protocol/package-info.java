/** MCP's messages as lines, in both protocol eras. */
@NullMarked
package io.github.opcuamcp.host.internal.protocol;

import org.jspecify.annotations.NullMarked;
