/** Where file systems differ: who may read a file, and what counts as a link. */
@NullMarked
package io.github.opcuamcp.core.internal.host.disk;

import org.jspecify.annotations.NullMarked;
