/** The pack that records values and events, and offers them to the history tools. */
@NullMarked
package io.github.opcuamcp.recorder;

import org.jspecify.annotations.NullMarked;
