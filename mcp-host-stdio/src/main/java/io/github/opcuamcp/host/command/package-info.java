/** One class for each command. */
@NullMarked
package io.github.opcuamcp.host.command;

import org.jspecify.annotations.NullMarked;
