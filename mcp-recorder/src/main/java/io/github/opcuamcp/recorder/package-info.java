/** The pack that records values and events, for controllers that keep no history. */
@NullMarked
package io.github.opcuamcp.recorder;

import org.jspecify.annotations.NullMarked;
