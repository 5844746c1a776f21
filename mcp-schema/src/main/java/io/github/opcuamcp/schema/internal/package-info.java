/** Not public API. */
@NullMarked
package io.github.opcuamcp.schema.internal;

import org.jspecify.annotations.NullMarked;
