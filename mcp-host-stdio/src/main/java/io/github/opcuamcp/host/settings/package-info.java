/** Deprecated fronts of the command line and the settings. */
@NullMarked
package io.github.opcuamcp.host.settings;

import org.jspecify.annotations.NullMarked;
