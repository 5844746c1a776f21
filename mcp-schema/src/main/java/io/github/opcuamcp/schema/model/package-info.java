/** Where types come from without a server, and the checked, finite set that a generator gets. */
@NullMarked
package io.github.opcuamcp.schema.model;

import org.jspecify.annotations.NullMarked;
