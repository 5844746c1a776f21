/** What the history tools' arguments and replies share. */
@NullMarked
package io.github.opcuamcp.history.internal.reply;

import org.jspecify.annotations.NullMarked;
