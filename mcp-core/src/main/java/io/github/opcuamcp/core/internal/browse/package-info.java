/** The tools that walk the address space. */
@NullMarked
package io.github.opcuamcp.core.internal.browse;

import org.jspecify.annotations.NullMarked;
