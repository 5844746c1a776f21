/** The tools that return records: values and events. */
@NullMarked
package io.github.opcuamcp.history.internal.read;

import org.jspecify.annotations.NullMarked;
