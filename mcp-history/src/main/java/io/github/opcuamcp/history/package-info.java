/** The history pack. {@link io.github.opcuamcp.history.HistoryPack} is its whole public API. */
@NullMarked
package io.github.opcuamcp.history;

import org.jspecify.annotations.NullMarked;
