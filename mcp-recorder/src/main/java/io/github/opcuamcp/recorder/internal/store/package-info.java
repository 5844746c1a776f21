/** The database: its schema, its two dialects, and what deletes from it. */
@NullMarked
package io.github.opcuamcp.recorder.internal.store;

import org.jspecify.annotations.NullMarked;
