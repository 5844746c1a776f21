/** The tools that read values and attributes. */
@NullMarked
package io.github.opcuamcp.core.internal.tools.read;

import org.jspecify.annotations.NullMarked;
