/** The tools that start, stop and list recordings. */
@NullMarked
package io.github.opcuamcp.recorder.internal.tools;

import org.jspecify.annotations.NullMarked;
