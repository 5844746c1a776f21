/** Fits the offline tools' lists into the reply budget. Not for use outside this pack. */
@NullMarked
package io.github.opcuamcp.tia.internal.paging;

import org.jspecify.annotations.NullMarked;
