/** Reads the files and directories of a server. */
@NullMarked
package io.github.opcuamcp.core.internal.tools.file;

import org.jspecify.annotations.NullMarked;
