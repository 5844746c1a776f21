package io.github.opcuamcp.history.internal.correlate;

import java.util.Arrays;
import java.util.Optional;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.regression.SimpleRegression;

/**
 * The strongest correlation of two series on one grid, over a span of lags. NaN marks a gap.
 *
 * @param lag in steps of the grid; positive when b follows a
 * @param independent how many independent pairs the data are worth
 * @param chance of so strong a correlation at any of the lags between unrelated series
 */
record Correlation(double coefficient, int lag, int pairs, double independent, double chance) {
  static final int FEWEST_PAIRS = 20;

  /** Below the usual 0.05, since the autocorrelations are estimates themselves. */
  private static final double LEVEL = 0.02;

  boolean isSignificant() {
    return chance < LEVEL;
  }

  /** Empty if the two have too few moments in common, or one is constant in them. */
  static Optional<Correlation> of(double[] first, double[] second, int maxLag) {
    double[] a = centred(first);
    double[] b = centred(second);
    Correlation atZero = at(a, b, 0);
    Correlation best = atZero;
    for (int lag = -maxLag; lag <= maxLag; lag++) {
      Correlation next = at(a, b, lag);
      // Of equally good lags, as in a periodic signal, the shortest is the plainest.
      double gain = Math.abs(next.coefficient) - Math.abs(best.coefficient);
      if (2 * next.pairs >= atZero.pairs
          && (gain > 1e-9 || (gain > -1e-9 && Math.abs(lag) < Math.abs(best.lag)))) {
        best = next;
      }
    }
    if (best.pairs < FEWEST_PAIRS || Double.isNaN(best.coefficient)) {
      return Optional.empty();
    }
    // Bartlett's formula gives the variance of r, and the correlation of r at neighbouring lags.
    double[] memoryA = autocorrelation(a);
    double[] memoryB = autocorrelation(b);
    double alike = -1;
    double neighbours = 0;
    for (int k = 0; k + 1 < memoryA.length; k++) {
      alike += 2 * memoryA[k] * memoryB[k];
      neighbours += memoryA[k] * memoryB[k + 1] + memoryA[k + 1] * memoryB[k];
    }
    alike = Math.max(1, alike);
    double independent = best.pairs / alike;
    double freedom = Math.max(1, independent - 2);
    double t =
        Math.abs(best.coefficient)
            * Math.sqrt(freedom / Math.max(1e-15, 1 - best.coefficient * best.coefficient));
    // By Rice's formula, the search is worth as many tries as r has room to cross its limit.
    double tries =
        1
            + 2
                * maxLag
                * Math.min(1, 1.2 * Math.acos(Math.max(-1, Math.min(1, neighbours / alike))));
    double chance = 2 * new TDistribution(null, freedom).cumulativeProbability(-t) * tries;
    return Optional.of(
        new Correlation(best.coefficient, best.lag, best.pairs, independent, Math.min(1, chance)));
  }

  private static double[] centred(double[] values) {
    double mean = Arrays.stream(values).filter(Double::isFinite).average().orElse(0);
    return Arrays.stream(values).map(value -> value - mean).toArray();
  }

  private static Correlation at(double[] a, double[] b, int lag) {
    var fit = new SimpleRegression();
    for (int i = Math.max(0, -lag); i < Math.min(a.length, b.length - lag); i++) {
      if (!Double.isNaN(a[i] + b[i + lag])) {
        fit.addData(a[i], b[i + lag]);
      }
    }
    return new Correlation(fit.getR(), lag, (int) fit.getN(), 0, 1);
  }

  private static double[] autocorrelation(double[] values) {
    double[] filled = Arrays.stream(values).map(value -> Double.isNaN(value) ? 0 : value).toArray();
    double[] sums = new double[filled.length / 3 + 2];
    for (int lag = 0; lag < sums.length; lag++) {
      double sum = 0;
      for (int i = lag; i < filled.length; i++) {
        sum += filled[i] * filled[i - lag];
      }
      sums[lag] = sum;
    }
    return Arrays.stream(sums).map(sum -> sum / sums[0]).toArray();
  }
}
