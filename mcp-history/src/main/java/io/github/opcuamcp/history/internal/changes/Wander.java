package io.github.opcuamcp.history.internal.changes;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The quiet processes that a baseline could have come from: a slow AR(1) part, up to a random walk,
 * under a sensor's white noise.
 *
 * <p>A short stretch of a slow process now and then looks like a fast one, and under noise it often
 * does. So a shift is a change only if no such process explains both the baseline and the shift: a
 * likelihood ratio test, in which a process's misfit to the one and its surprise at the other add
 * up.
 */
final class Wander {
  private static final double[] MEMORIES = {0, 0.3, 0.6, 0.8, 0.9, 0.95, 0.98, 0.995, 0.9995};

  /** A longer baseline is taken in block means, which are a process of the same kind. */
  private static final int MOST_POINTS = 512;

  /**
   * One process, fitted by a Kalman filter. Levels are distances from the baseline's mean.
   *
   * @param slow the variance of the slow part
   * @param state the slow part at the baseline's end
   * @param carried how much of an error in the mean that estimate makes up for
   * @param deviance minus twice the logarithm of its restricted likelihood
   */
  private record Fit(
      double memory,
      double slow,
      double noise,
      double mean,
      double meanVariance,
      double state,
      double stateVariance,
      double carried,
      double deviance) {}

  private final List<Fit> fits = new ArrayList<>();
  private final double variance;
  private final int block;
  private final int points;
  private final double limit;

  Wander(Normal normal, Odds odds) {
    variance = normal.deviation * normal.deviation;
    block = (normal.values.length + MOST_POINTS - 1) / MOST_POINTS;
    points = normal.values.length / block;
    double[] means = new double[points];
    int skipped = normal.values.length - points * block;
    for (int i = 0; i < points * block; i++) {
      means[i / block] += (normal.values[skipped + i] - normal.mean) / block;
    }
    for (double memory : MEMORIES) {
      fits.add(fit(means, memory, 0));
      for (double noise = 0.25; memory > 0 && noise < (double) points * points; noise *= 3) {
        fits.add(fit(means, memory, noise));
      }
    }
    double quantile = odds.student(Double.POSITIVE_INFINITY, 8);
    limit = fits.stream().mapToDouble(Fit::deviance).min().orElseThrow() + quantile * quantile;
    fits.removeIf(fit -> !(fit.deviance() < limit));
    // The slowest are the likeliest to explain a shift, which ends the search.
    fits.sort(Comparator.comparingDouble(fit -> -fit.slow() * fit.memory()));
  }

  /** The noise is in units of the slow part's innovation, whose variance the data give. */
  private static Fit fit(double[] values, double memory, double noise) {
    double slow = 1 / (1 - memory * memory);
    double uncertainty = slow;
    // The same filter runs on a series of ones, which gives the mean by generalised least squares.
    double state = 0;
    double one = 0;
    double squares = 0;
    double products = 0;
    double ones = 0;
    double logarithms = 0;
    for (double value : values) {
      uncertainty = memory * memory * uncertainty + 1;
      double spread = uncertainty + noise;
      double error = value - memory * state;
      double errorOfOne = 1 - memory * one;
      state = memory * state + error * uncertainty / spread;
      one = memory * one + errorOfOne * uncertainty / spread;
      uncertainty *= noise / spread;
      squares += error * error / spread;
      products += error * errorOfOne / spread;
      ones += errorOfOne * errorOfOne / spread;
      logarithms += Math.log(spread);
    }
    double mean = products / ones;
    double scale = Math.max(Double.MIN_NORMAL, (squares - mean * products) / (values.length - 1));
    return new Fit(
        memory,
        scale * slow,
        scale * noise,
        mean,
        scale / ones,
        state - mean * one,
        scale * uncertainty,
        one,
        (values.length - 1) * Math.log(scale) + logarithms + Math.log(ones));
  }

  /**
   * True if some quiet process explains the mean of a window of samples.
   *
   * @param level that mean's distance from the baseline's
   * @param rise its distance from the mean of the window before; 0 if there is none
   * @param end how many samples after the baseline the window ends
   */
  boolean explains(double level, double rise, int window, int end) {
    double width = (double) window / block;
    double ahead = (end - 2.0 * (window - 1) / 3) / block;
    // A rise has a chance in each window, whereas a level is one long story.
    double tries = 2 * Math.log((double) end / window);
    for (Fit fit : fits) {
      double kept = Math.pow(fit.memory(), ahead);
      double averaged = Math.min(1, (1 + fit.memory()) / (1 - fit.memory()) / width);
      // Within a block, a signal varies in ways that the block's mean does not show.
      double noise = window < block ? variance : fit.noise() / width;
      double unknown = 1 - kept * fit.carried();
      double levelSurprise =
          surprise(
              level - fit.mean() - kept * fit.state(),
              fit.slow() * (1 - kept * kept) * averaged
                  + kept * kept * fit.stateVariance()
                  + unknown * unknown * fit.meanVariance()
                  + noise);
      double apart = 1 - Math.pow(fit.memory(), (2 * width + 1 / width) / 3);
      double riseSurprise = surprise(rise, 2 * (fit.slow() * Math.min(apart, averaged) + noise));
      if (fit.deviance() + Math.max(levelSurprise, riseSurprise - tries) < limit) {
        return true;
      }
    }
    return false;
  }

  /** A squared score, less what the variance's own uncertainty takes from it. */
  private double surprise(double distance, double expected) {
    return points * Math.log1p(distance * distance / expected / points);
  }
}
