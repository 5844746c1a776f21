/** The command line, the settings file and the environment, and the packs that they name. */
@NullMarked
package io.github.opcuamcp.host.internal.settings;

import org.jspecify.annotations.NullMarked;
