/** Finds measuring systems, and reads their state, equipment, calibration and production. */
@NullMarked
package io.github.opcuamcp.gms.internal.system;

import org.jspecify.annotations.NullMarked;
