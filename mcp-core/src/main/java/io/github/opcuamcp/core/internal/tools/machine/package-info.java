/** Finds machines, and describes them by their companion specifications. */
@NullMarked
package io.github.opcuamcp.core.internal.tools.machine;

import org.jspecify.annotations.NullMarked;
