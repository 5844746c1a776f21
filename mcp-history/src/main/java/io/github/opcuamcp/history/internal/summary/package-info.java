/** Answers about a range of any length, in constant memory. */
@NullMarked
package io.github.opcuamcp.history.internal.summary;

import org.jspecify.annotations.NullMarked;
