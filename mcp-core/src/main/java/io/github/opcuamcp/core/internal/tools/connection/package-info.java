/** The connection tools and the session resources, which every OPC UA pack brings along. */
@NullMarked
package io.github.opcuamcp.core.internal.tools.connection;

import org.jspecify.annotations.NullMarked;
