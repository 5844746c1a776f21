/** A simulated plant on a real Milo server. */
@NullMarked
package io.github.opcuamcp.demo.plant;

import org.jspecify.annotations.NullMarked;
