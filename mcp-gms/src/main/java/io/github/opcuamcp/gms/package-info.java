/**
 * Tools for geometric measuring systems (OPC 40210). Packages under {@code internal} are not API.
 */
@NullMarked
package io.github.opcuamcp.gms;

import org.jspecify.annotations.NullMarked;
