/** Our client certificate, and the servers that we trust. Both live under {@code pki/}. */
@NullMarked
package io.github.opcuamcp.core.internal.pki;

import org.jspecify.annotations.NullMarked;
