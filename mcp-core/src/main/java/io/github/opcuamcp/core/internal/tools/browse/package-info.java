/** The tools that walk the address space. */
@NullMarked
package io.github.opcuamcp.core.internal.tools.browse;

import org.jspecify.annotations.NullMarked;
