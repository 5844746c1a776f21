/** Deprecated fronts of the commands. Run {@link io.github.opcuamcp.host.Main} instead. */
@NullMarked
package io.github.opcuamcp.host.command;

import org.jspecify.annotations.NullMarked;
