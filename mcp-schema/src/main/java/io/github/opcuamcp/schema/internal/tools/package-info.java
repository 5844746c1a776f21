/** The tools, and the two sources of types behind them. Not public API. */
@NullMarked
package io.github.opcuamcp.schema.internal.tools;

import org.jspecify.annotations.NullMarked;
