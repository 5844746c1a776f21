/** OPC UA values as JSON and back, by the type model. */
@NullMarked
package io.github.opcuamcp.core.value;

import org.jspecify.annotations.NullMarked;
