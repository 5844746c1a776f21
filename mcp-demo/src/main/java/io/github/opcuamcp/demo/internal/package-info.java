/** Puts the simulators together. */
@NullMarked
package io.github.opcuamcp.demo.internal;

import org.jspecify.annotations.NullMarked;
