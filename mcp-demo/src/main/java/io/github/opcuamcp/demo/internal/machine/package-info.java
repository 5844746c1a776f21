/** The demo plant's machine. */
@NullMarked
package io.github.opcuamcp.demo.internal.machine;

import org.jspecify.annotations.NullMarked;
