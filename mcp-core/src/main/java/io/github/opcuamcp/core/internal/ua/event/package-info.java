/** The fields of events and alarms. */
@NullMarked
package io.github.opcuamcp.core.internal.ua.event;

import org.jspecify.annotations.NullMarked;
