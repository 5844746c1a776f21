/** Serves any tool set over stdio. */
@NullMarked
package io.github.opcuamcp.host.stdio;

import org.jspecify.annotations.NullMarked;
