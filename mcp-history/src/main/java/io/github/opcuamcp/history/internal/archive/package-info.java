/** What a server's archive offers, and the variables in it. */
@NullMarked
package io.github.opcuamcp.history.internal.archive;

import org.jspecify.annotations.NullMarked;
