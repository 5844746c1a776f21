package io.github.opcuamcp.history.internal.changes;

import java.util.ArrayList;
import java.util.List;

/**
 * How far the mean of so many samples may lie from a baseline's mean, given its autocorrelation.
 */
final class LevelLimits {
  /** Each window, and each block of the baseline, is this many times the one before. */
  static final int GROWTH = 4;

  private static final int FEWEST_BLOCKS = 8;

  /** Fewer blocks than this can show that a signal is slow, but not that it is fast. */
  private static final int TRUSTED_BLOCKS = 24;

  /** A plant drifts in ways that no baseline shows, so a smaller shift is not worth telling. */
  private static final double LEAST_SHIFT = 2;

  private final Normal normal;
  private final Odds odds;

  /** Of the means of blocks of 1, 4, 16 and so on samples. */
  private final List<Moments> scales = new ArrayList<>();

  LevelLimits(Normal normal, Odds odds) {
    this.normal = normal;
    this.odds = odds;
    for (double[] blocks = normal.values; blocks.length >= FEWEST_BLOCKS; ) {
      scales.add(scales.isEmpty() ? normal.moments : Moments.of(blocks));
      double[] finer = blocks;
      blocks = new double[finer.length / GROWTH];
      for (int i = 0; i < blocks.length; i++) {
        double sum = 0;
        for (int k = i * GROWTH; k < (i + 1) * GROWTH; k++) {
          sum += finer[k];
        }
        blocks[i] = sum / GROWTH;
      }
    }
  }

  /** The distance of a window's mean that is no change, however long the baseline. */
  double least(int window) {
    double least = Math.max(LEAST_SHIFT * normal.deviation, 1.5 * normal.resolution);
    for (int i = 0, block = 1; i < scales.size(); i++, block *= GROWTH) {
      least = block == window ? Math.max(least, 1.5 * scales.get(i).reach()) : least;
    }
    return least;
  }

  /** Each scale of blocks up to the window's gives a bound, and the tightest holds. */
  double of(int window, double looks) {
    double limit = Double.POSITIVE_INFINITY;

    for (int i = 0, block = 1; i < scales.size() && block <= window; i++, block *= GROWTH) {
      Moments blocks = scales.get(i);
      double memory = blocks.cautiousMemory();
      double freedom = blocks.freedom(memory);
      double alike = (1 + memory) / (1 - memory);
      // Noise hides a slow part from the correlation of neighbours. The coarser blocks show it.
      for (int j = i + 1, times = GROWTH;
          j < scales.size() && blocks.variance() > 0;
          j++, times *= GROWTH) {
        Moments coarser = scales.get(j);
        double share = Math.min(1, coarser.variance() / blocks.variance());
        freedom =
            Math.min(
                freedom,
                Math.max(2, coarser.freedom(Math.max(0, coarser.memory()))) / (share * share));
        alike = Math.max(alike, share * times);
      }
      double ofMean = Math.min(0.5, alike / blocks.count());
      double variance =
          blocks.variance() * (Math.min(1, alike * block / window) + ofMean) / (1 - ofMean);
      if (i == 0 || blocks.count() >= TRUSTED_BLOCKS) {
        limit = Math.min(limit, odds.student(freedom, looks) * Math.sqrt(variance));
      }
    }
    return Math.max(least(window), limit);
  }
}
