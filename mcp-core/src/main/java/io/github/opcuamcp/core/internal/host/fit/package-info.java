/** Which packs a server has use for. */
@NullMarked
package io.github.opcuamcp.core.internal.host.fit;

import org.jspecify.annotations.NullMarked;
