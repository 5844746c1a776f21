/** Every tool of core, by feature. Only the root package, which binds them, imports these. */
@NullMarked
package io.github.opcuamcp.core.internal.tools;

import org.jspecify.annotations.NullMarked;
