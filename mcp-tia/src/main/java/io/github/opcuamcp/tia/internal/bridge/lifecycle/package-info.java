/**
 * Starting TIA Portal, and opening, saving and closing projects without harming an engineer's work.
 * Not a public API.
 */
@NullMarked
package io.github.opcuamcp.tia.internal.bridge.lifecycle;

import org.jspecify.annotations.NullMarked;
