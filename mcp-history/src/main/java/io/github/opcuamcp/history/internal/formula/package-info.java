/** Signals that are computed from others. */
@NullMarked
package io.github.opcuamcp.history.internal.formula;

import org.jspecify.annotations.NullMarked;
