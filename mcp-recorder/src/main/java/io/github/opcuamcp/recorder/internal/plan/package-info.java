/** What the settings ask to be recorded, and where. */
@NullMarked
package io.github.opcuamcp.recorder.internal.plan;

import org.jspecify.annotations.NullMarked;
