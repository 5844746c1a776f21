/** Sharing what a server has little of among our own calls. */
@NullMarked
package io.github.opcuamcp.core.internal.call.turn;

import org.jspecify.annotations.NullMarked;
