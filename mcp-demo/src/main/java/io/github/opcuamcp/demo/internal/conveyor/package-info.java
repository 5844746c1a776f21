/** The demo plant's conveyor. */
@NullMarked
package io.github.opcuamcp.demo.internal.conveyor;

import org.jspecify.annotations.NullMarked;
