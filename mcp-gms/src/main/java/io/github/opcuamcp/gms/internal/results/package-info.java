/**
 * Fetches, lists, downloads and acknowledges results (OPC 40001-101), and leaves no handle open.
 */
@NullMarked
package io.github.opcuamcp.gms.internal.results;

import org.jspecify.annotations.NullMarked;
