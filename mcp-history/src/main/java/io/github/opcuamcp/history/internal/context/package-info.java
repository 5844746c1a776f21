/** The time that a question is about, and its groups. */
@NullMarked
package io.github.opcuamcp.history.internal.context;

import org.jspecify.annotations.NullMarked;
