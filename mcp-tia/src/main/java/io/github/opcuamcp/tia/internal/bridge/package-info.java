/** The HTTP client of the bridge: its routes, its answers and its failures. Not a public API. */
@NullMarked
package io.github.opcuamcp.tia.internal.bridge;

import org.jspecify.annotations.NullMarked;
