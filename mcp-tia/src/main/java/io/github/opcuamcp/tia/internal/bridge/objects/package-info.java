/**
 * The generic Openness object layer, and what keeps it from being a way around the gates. Not a
 * public API.
 */
@NullMarked
package io.github.opcuamcp.tia.internal.bridge.objects;

import org.jspecify.annotations.NullMarked;
