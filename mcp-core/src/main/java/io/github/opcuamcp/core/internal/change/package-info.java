/** The tools that change a plant. They only describe; the filters decide. */
@NullMarked
package io.github.opcuamcp.core.internal.change;

import org.jspecify.annotations.NullMarked;
