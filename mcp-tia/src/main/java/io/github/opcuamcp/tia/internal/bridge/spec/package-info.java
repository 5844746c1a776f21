/**
 * The project spec: a TIA Portal project as one JSON document. {@link
 * io.github.opcuamcp.tia.internal.bridge.spec.Validation} checks it, and {@link
 * io.github.opcuamcp.tia.internal.bridge.spec.Plan} orders the steps that build it. Neither needs a
 * bridge.
 */
@NullMarked
package io.github.opcuamcp.tia.internal.bridge.spec;

import org.jspecify.annotations.NullMarked;
