/** The connection tools and the session resources, which every OPC UA pack brings along. */
@NullMarked
package io.github.opcuamcp.core.connection;

import org.jspecify.annotations.NullMarked;
