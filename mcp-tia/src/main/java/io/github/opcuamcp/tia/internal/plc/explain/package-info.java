/**
 * Follows a symbol back through a program to its inputs, and evaluates that logic on live values.
 */
@NullMarked
package io.github.opcuamcp.tia.internal.plc.explain;

import org.jspecify.annotations.NullMarked;
