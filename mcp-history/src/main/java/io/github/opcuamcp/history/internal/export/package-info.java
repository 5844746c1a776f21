/** Writes history to files. */
@NullMarked
package io.github.opcuamcp.history.internal.export;

import org.jspecify.annotations.NullMarked;
