/** From subscriptions to rows, with a mark wherever something may be missing. */
@NullMarked
package io.github.opcuamcp.recorder.internal.capture;

import org.jspecify.annotations.NullMarked;
