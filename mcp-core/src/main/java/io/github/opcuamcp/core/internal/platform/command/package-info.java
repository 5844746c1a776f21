/** What our packs add to the command line. */
@NullMarked
package io.github.opcuamcp.core.internal.platform.command;

import org.jspecify.annotations.NullMarked;
