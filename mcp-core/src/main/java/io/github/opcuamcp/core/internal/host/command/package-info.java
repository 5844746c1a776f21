/** What our packs add to the command line. */
@NullMarked
package io.github.opcuamcp.core.internal.host.command;

import org.jspecify.annotations.NullMarked;
