/** Fits lists into a reply's budget. */
@NullMarked
package io.github.opcuamcp.core.internal.call.reply;

import org.jspecify.annotations.NullMarked;
