/** What the packs that draw share. */
@NullMarked
package io.github.opcuamcp.core.internal.host.chart;

import org.jspecify.annotations.NullMarked;
