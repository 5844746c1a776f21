/** The pack's settings, checks and command in the stock host. */
@NullMarked
package io.github.opcuamcp.recorder.internal.factory;

import org.jspecify.annotations.NullMarked;
