/** The tools that change a plant. They only describe; the filters decide. */
@NullMarked
package io.github.opcuamcp.core.internal.tools.change;

import org.jspecify.annotations.NullMarked;
