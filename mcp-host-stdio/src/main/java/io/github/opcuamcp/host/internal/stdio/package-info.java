/** Reads requests from a pipe, and runs them side by side. */
@NullMarked
package io.github.opcuamcp.host.internal.stdio;

import org.jspecify.annotations.NullMarked;
