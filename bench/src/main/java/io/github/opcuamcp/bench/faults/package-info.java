/** The packaged jar on a bad network: a short run for CI, and a soak. */
@NullMarked
package io.github.opcuamcp.bench.faults;

import org.jspecify.annotations.NullMarked;
