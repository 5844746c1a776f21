/** The seam between the history tools and whatever keeps a history. */
@NullMarked
package io.github.opcuamcp.core.signal;

import org.jspecify.annotations.NullMarked;
