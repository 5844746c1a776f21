/** Alarm statistics, after ISA-18.2. */
@NullMarked
package io.github.opcuamcp.history.internal.events;
import io.github.opcuamcp.history.internal.timeline.Alarm;

import org.jspecify.annotations.NullMarked;
