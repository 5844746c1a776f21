/** Offers the pack to hosts that find packs by themselves. */
@NullMarked
package io.github.opcuamcp.core.internal.factory;

import org.jspecify.annotations.NullMarked;
