/** Our client certificate, and the servers that we trust. Both live under {@code pki/}. */
@NullMarked
package io.github.opcuamcp.core.internal.ua.pki;

import org.jspecify.annotations.NullMarked;
