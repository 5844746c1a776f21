/** The gated tools, which reach a CPU or the plant's network. Not a public API. */
@NullMarked
package io.github.opcuamcp.tia.internal.bridge.deploy;

import org.jspecify.annotations.NullMarked;
