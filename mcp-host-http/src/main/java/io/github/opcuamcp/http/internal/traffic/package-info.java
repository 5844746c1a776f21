/** Users' sessions and running calls, their limits, and the figures about them. */
@NullMarked
package io.github.opcuamcp.http.internal.traffic;

import org.jspecify.annotations.NullMarked;
