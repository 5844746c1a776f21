/** Jetty, and the way from a request to the SDK's transports. */
@NullMarked
package io.github.opcuamcp.http.internal.web;

import org.jspecify.annotations.NullMarked;
