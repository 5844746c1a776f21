/** The tool that saves plant notes. */
@NullMarked
package io.github.opcuamcp.core.internal.tools.notes;

import org.jspecify.annotations.NullMarked;
