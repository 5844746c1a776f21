/** The stdio host. It composes the packs, and defines no tool. Nothing here is public API. */
@NullMarked
package io.github.opcuamcp.host;

import org.jspecify.annotations.NullMarked;
