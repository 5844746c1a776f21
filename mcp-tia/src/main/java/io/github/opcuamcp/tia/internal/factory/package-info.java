/** Offers the pack to hosts that find packs by themselves. */
@NullMarked
package io.github.opcuamcp.tia.internal.factory;

import org.jspecify.annotations.NullMarked;
