/** An operator's responses to an alarm. */
@NullMarked
package io.github.opcuamcp.core.internal.tools.alarm;

import org.jspecify.annotations.NullMarked;
