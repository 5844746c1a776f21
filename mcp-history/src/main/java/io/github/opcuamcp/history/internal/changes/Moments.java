package io.github.opcuamcp.history.internal.changes;

/**
 * What the tests need to know of a sequence.
 *
 * @param memory the correlation of neighbours
 * @param reach the largest distance from the mean
 */
record Moments(int count, double mean, double variance, double memory, double reach) {
  static Moments of(double[] values) {
    double sum = 0;
    for (double value : values) {
      sum += value;
    }
    double mean = sum / values.length;
    double squares = 0;
    double products = 0;
    double reach = 0;
    double previous = 0;
    for (double value : values) {
      double distance = value - mean;
      squares += distance * distance;
      products += distance * previous;
      reach = Math.abs(distance) > reach ? Math.abs(distance) : reach;
      previous = distance;
    }
    return new Moments(
        values.length,
        mean,
        squares / Math.max(1, values.length - 1),
        squares == 0 ? 0 : products / squares,
        reach);
  }

  /**
   * The memory, corrected for its bias and raised by two standard errors. A short stretch of a slow
   * signal understates both its memory and its variance, and does so together.
   */
  double cautiousMemory() {
    return Math.max(
        0,
        Math.min(
            0.995,
            memory + (1 + 3 * memory) / count + 2 * Math.sqrt((1 - memory * memory) / count)));
  }

  double meanSquare() {
    return mean * mean + variance * (count - 1) / count;
  }

  /** The degrees of freedom of the variance, for a given memory (Bartlett, 1946). */
  double freedom(double correlation) {
    return (count - 1) * (1 - correlation * correlation) / (1 + correlation * correlation);
  }
}
