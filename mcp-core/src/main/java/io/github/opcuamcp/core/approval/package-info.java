/** A person's yes to one exact change. */
@NullMarked
package io.github.opcuamcp.core.approval;

import org.jspecify.annotations.NullMarked;
