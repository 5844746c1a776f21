/** Not API: anything here and below can change in any release. */
@NullMarked
package io.github.opcuamcp.core.internal;

import org.jspecify.annotations.NullMarked;
