/**
 * Pages through a server's history so that each entry arrives once, whatever the server's habits.
 */
@NullMarked
package io.github.opcuamcp.history.internal.source;

import org.jspecify.annotations.NullMarked;
