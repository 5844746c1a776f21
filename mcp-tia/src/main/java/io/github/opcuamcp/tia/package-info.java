/**
 * The TIA Portal pack: install {@link io.github.opcuamcp.tia.TiaPack}, with {@link
 * io.github.opcuamcp.tia.TiaSettings}.
 */
@NullMarked
package io.github.opcuamcp.tia;

import org.jspecify.annotations.NullMarked;
