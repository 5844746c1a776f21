/** The commands, and the tool set that they run on. */
@NullMarked
package io.github.opcuamcp.host.internal.app;

import org.jspecify.annotations.NullMarked;
