/** Composes the packs from the operator's settings. */
@NullMarked
package io.github.opcuamcp.host.packs;

import org.jspecify.annotations.NullMarked;
