/** A tool set behind Streamable HTTP, with authentication. */
@NullMarked
package io.github.opcuamcp.http;

import org.jspecify.annotations.NullMarked;
