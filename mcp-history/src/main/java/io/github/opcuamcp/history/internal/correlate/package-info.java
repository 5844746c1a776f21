/** Whether one signal follows another. */
@NullMarked
package io.github.opcuamcp.history.internal.correlate;

import org.jspecify.annotations.NullMarked;
