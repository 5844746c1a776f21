/** Subscriptions, for one call or for as long as the process runs. */
@NullMarked
package io.github.opcuamcp.core.subscription;

import org.jspecify.annotations.NullMarked;
