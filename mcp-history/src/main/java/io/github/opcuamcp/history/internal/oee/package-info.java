/** Overall equipment effectiveness, after ISO 22400-2. */
@NullMarked
package io.github.opcuamcp.history.internal.oee;

import org.jspecify.annotations.NullMarked;
