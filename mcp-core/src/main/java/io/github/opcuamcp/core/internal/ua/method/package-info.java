/** Calls of the methods that standards define. */
@NullMarked
package io.github.opcuamcp.core.internal.ua.method;

import org.jspecify.annotations.NullMarked;
