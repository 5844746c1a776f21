/** What our own packs share. They are released with core; nothing in here is promised. */
@NullMarked
package io.github.opcuamcp.core.internal.platform;

import org.jspecify.annotations.NullMarked;
