/** Deprecated fronts. Compose packs with {@link io.github.opcuamcp.core.ToolSet#builder}. */
@NullMarked
package io.github.opcuamcp.host.packs;

import org.jspecify.annotations.NullMarked;
