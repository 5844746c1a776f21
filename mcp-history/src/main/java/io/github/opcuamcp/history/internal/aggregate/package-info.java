/** Aggregates, from the server or computed here by OPC 10000-13. */
@NullMarked
package io.github.opcuamcp.history.internal.aggregate;

import org.jspecify.annotations.NullMarked;
