/** Reads a server's files (OPC 10000-20). */
@NullMarked
package io.github.opcuamcp.core.internal.ua.file;

import org.jspecify.annotations.NullMarked;
