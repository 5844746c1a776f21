/** Who a request comes from, and what that user may do. */
@NullMarked
package io.github.opcuamcp.http.internal.login;

import org.jspecify.annotations.NullMarked;
