/**
 * Reads any companion specification's objects from a table that describes them, one request for
 * each level of the address space. Nothing here knows GMS.
 */
@NullMarked
package io.github.opcuamcp.core.internal.space.model;

import org.jspecify.annotations.NullMarked;
