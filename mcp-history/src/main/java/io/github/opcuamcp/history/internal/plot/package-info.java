/** Draws history. The classes that touch AWT load with the first plot. */
@NullMarked
package io.github.opcuamcp.history.internal.plot;

import org.jspecify.annotations.NullMarked;
