/** When conditions on several signals held together. */
@NullMarked
package io.github.opcuamcp.history.internal.periods;

import org.jspecify.annotations.NullMarked;
