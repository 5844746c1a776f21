/** Recursive-descent parsers for SCL, STL, data block and type sources, and SIMATIC SD. */
@NullMarked
package io.github.opcuamcp.tia.internal.plc.source;

import org.jspecify.annotations.NullMarked;
