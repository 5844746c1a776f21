/** Flags, the settings file and the environment, in that order of precedence. */
@NullMarked
package io.github.opcuamcp.host.settings;

import org.jspecify.annotations.NullMarked;
