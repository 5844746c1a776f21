/** The seam between the history tools and whatever keeps a history. */
@NullMarked
package io.github.opcuamcp.core.internal.platform.history;

import org.jspecify.annotations.NullMarked;
