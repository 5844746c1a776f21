/**
 * Reads, shows, compares and cross-references TIA Portal's XML exports, without TIA Portal. Start
 * at {@link io.github.opcuamcp.tia.simaticml.SimaticMl}.
 */
@NullMarked
package io.github.opcuamcp.tia.simaticml;

import org.jspecify.annotations.NullMarked;
