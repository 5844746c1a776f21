/** Turns stored results into process capability figures, control charts and tables. */
@NullMarked
package io.github.opcuamcp.gms.internal.analysis;

import org.jspecify.annotations.NullMarked;
