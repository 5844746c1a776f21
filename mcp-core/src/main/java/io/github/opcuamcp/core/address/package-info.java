/** Node identities as people type them, and the namespace table that gives them meaning. */
@NullMarked
package io.github.opcuamcp.core.address;

import org.jspecify.annotations.NullMarked;
