/** Which of many signals left their baseline, and when. */
@NullMarked
package io.github.opcuamcp.history.internal.changes;

import org.jspecify.annotations.NullMarked;
