/** Reads and compares all variables below a node. */
@NullMarked
package io.github.opcuamcp.core.internal.tools.tree;

import org.jspecify.annotations.NullMarked;
