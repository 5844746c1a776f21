/** The tools that watch values and list alarms. */
@NullMarked
package io.github.opcuamcp.core.internal.tools.observe;

import org.jspecify.annotations.NullMarked;
