/** Alarm statistics, after ISA-18.2. */
@NullMarked
package io.github.opcuamcp.history.internal.events;

import org.jspecify.annotations.NullMarked;
