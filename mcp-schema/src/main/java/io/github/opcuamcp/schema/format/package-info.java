/** One writer for each format, and the interface through which a host replaces it. */
@NullMarked
package io.github.opcuamcp.schema.format;

import org.jspecify.annotations.NullMarked;
