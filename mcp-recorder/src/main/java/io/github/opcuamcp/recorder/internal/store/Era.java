package io.github.opcuamcp.recorder.internal.store;

import java.util.Optional;

/**
 * A time in which the host's clock ran without a step. All figures are in ticks.
 *
 * @param offset the sum of the steps before it
 * @param skew how far the server's clock was ahead of the host's at its start
 * @param shift what is added to its times, once its clock has turned out wrong
 */
public record Era(long id, long offset, Optional<Long> skew, long shift) {}
