/** What the people of a plant know, and its servers do not say. */
@NullMarked
package io.github.opcuamcp.core.internal.space.notes;

import org.jspecify.annotations.NullMarked;
