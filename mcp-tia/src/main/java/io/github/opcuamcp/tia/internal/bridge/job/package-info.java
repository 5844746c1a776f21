/**
 * One request at a time, jobs for the long ones, and the way of a change to the bridge. Not a
 * public API.
 */
@NullMarked
package io.github.opcuamcp.tia.internal.bridge.job;

import org.jspecify.annotations.NullMarked;
