/** What lives as long as the tool set. */
@NullMarked
package io.github.opcuamcp.core.internal.call.lifetime;

import org.jspecify.annotations.NullMarked;
