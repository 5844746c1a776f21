/** A coordinate measuring machine after OPC 40210, with a drifting bore and an expired probe. */
@NullMarked
package io.github.opcuamcp.demo.gms;

import org.jspecify.annotations.NullMarked;
