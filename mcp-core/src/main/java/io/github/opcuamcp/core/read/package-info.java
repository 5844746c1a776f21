/** The tools that read values and attributes. */
@NullMarked
package io.github.opcuamcp.core.read;

import org.jspecify.annotations.NullMarked;
