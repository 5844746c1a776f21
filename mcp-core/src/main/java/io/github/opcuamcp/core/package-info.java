/** The entry points: {@link io.github.opcuamcp.core.ToolSet} for hosts, packs and their binder. */
@NullMarked
package io.github.opcuamcp.core;

import org.jspecify.annotations.NullMarked;
