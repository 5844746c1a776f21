/**
 * Signals as the analyses need them: bits of words, stretches of time, counters and arrays of
 * samples.
 */
@NullMarked
package io.github.opcuamcp.history.internal.timeline;

import org.jspecify.annotations.NullMarked;
