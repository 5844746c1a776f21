/** Nothing here is promised. */
@NullMarked
package io.github.opcuamcp.http.internal;

import org.jspecify.annotations.NullMarked;
