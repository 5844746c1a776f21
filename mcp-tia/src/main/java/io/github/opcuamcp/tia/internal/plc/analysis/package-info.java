/**
 * Questions about a whole program: who uses what, what calls what, and what runs in which order.
 */
@NullMarked
package io.github.opcuamcp.tia.internal.plc.analysis;

import org.jspecify.annotations.NullMarked;
