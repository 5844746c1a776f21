/** Fits lists into a reply's budget. */
@NullMarked
package io.github.opcuamcp.core.internal.platform.reply;

import org.jspecify.annotations.NullMarked;
