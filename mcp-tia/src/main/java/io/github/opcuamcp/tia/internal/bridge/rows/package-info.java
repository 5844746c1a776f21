/** The tools that are one request each, declared as rows and grouped by area. Not a public API. */
@NullMarked
package io.github.opcuamcp.tia.internal.bridge.rows;

import org.jspecify.annotations.NullMarked;
