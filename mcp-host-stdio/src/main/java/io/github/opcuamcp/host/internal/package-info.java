/** The host itself. Nothing below here is API. */
@NullMarked
package io.github.opcuamcp.host.internal;

import org.jspecify.annotations.NullMarked;
