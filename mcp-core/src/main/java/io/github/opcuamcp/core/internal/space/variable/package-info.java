/** What gives a variable's value its meaning: unit, range and labels. And reading many at once. */
@NullMarked
package io.github.opcuamcp.core.internal.space.variable;

import org.jspecify.annotations.NullMarked;
