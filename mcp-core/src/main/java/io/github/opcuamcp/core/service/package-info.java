/** Work that outlives a call. */
@NullMarked
package io.github.opcuamcp.core.service;

import org.jspecify.annotations.NullMarked;
