/** Draws history. Only {@code Chart} touches AWT and XChart, and it loads with the first plot. */
@NullMarked
package io.github.opcuamcp.history.internal.plot;

import org.jspecify.annotations.NullMarked;
