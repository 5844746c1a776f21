/** The plant's historian. Samples follow from formulas, so a week of them takes no memory. */
@NullMarked
package io.github.opcuamcp.demo.history;

import org.jspecify.annotations.NullMarked;
