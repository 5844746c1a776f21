/** The tool that tells what a server is, and which history it offers. */
@NullMarked
package io.github.opcuamcp.history.internal.status;

import org.jspecify.annotations.NullMarked;
