/** Subscriptions, for one call or for as long as the process runs. */
@NullMarked
package io.github.opcuamcp.core.internal.platform.subscription;

import org.jspecify.annotations.NullMarked;
