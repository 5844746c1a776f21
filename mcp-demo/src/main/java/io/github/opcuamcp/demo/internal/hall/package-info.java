/** What the benchmarks know of the busy hall. */
@NullMarked
package io.github.opcuamcp.demo.internal.hall;

import org.jspecify.annotations.NullMarked;
