/** Watches values and events for a bounded time, on a subscription that never outlives the call. */
@NullMarked
package io.github.opcuamcp.core.observe;

import org.jspecify.annotations.NullMarked;
