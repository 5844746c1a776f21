/** Exact JSON, and the mapping between it and records. Free-form JSON is Jackson's JsonNode. */
@NullMarked
package io.github.opcuamcp.core.json;

import org.jspecify.annotations.NullMarked;
