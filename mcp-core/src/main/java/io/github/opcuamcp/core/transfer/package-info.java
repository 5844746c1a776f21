/** The one folder in which tools may read and write files. */
@NullMarked
package io.github.opcuamcp.core.transfer;

import org.jspecify.annotations.NullMarked;
