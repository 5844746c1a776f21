/** Recordings as a history source. */
@NullMarked
package io.github.opcuamcp.recorder.internal.source;

import org.jspecify.annotations.NullMarked;
