/** Milo's binary encoding, made to keep a server's bytes and to survive one bad value. */
@NullMarked
package io.github.opcuamcp.core.internal.ua.wire;

import org.jspecify.annotations.NullMarked;
