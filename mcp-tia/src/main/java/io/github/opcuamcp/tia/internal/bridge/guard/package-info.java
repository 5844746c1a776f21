/**
 * Checks that many tools share: the bound project, safety logic and named secrets. Not a public
 * API.
 */
@NullMarked
package io.github.opcuamcp.tia.internal.bridge.guard;

import org.jspecify.annotations.NullMarked;
