/** Watches a system's variables, events, conditions and intermediate results for a bounded time. */
@NullMarked
package io.github.opcuamcp.gms.internal.observe;

import org.jspecify.annotations.NullMarked;
