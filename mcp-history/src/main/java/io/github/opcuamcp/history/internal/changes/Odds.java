package io.github.opcuamcp.history.internal.changes;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.math3.distribution.FDistribution;
import org.apache.commons.math3.distribution.TDistribution;

/** The quantiles that one call's tests need. They are slow to find, so near ones are shared. */
final class Odds {
  /** The chance that a call on quiet signals reports anything, if the models held exactly. */
  private static final double FALSE_ALARM = 0.01;

  /** A call on few signals is held to the standard of one on this many. */
  private static final int FEWEST_SIGNALS = 50;

  private record Key(int tail, double upper, double lower) {}

  private final Map<Key, Double> known = new ConcurrentHashMap<>();
  private final double perSignal;

  Odds(int signals) {
    perSignal = FALSE_ALARM / Math.max(FEWEST_SIGNALS, signals);
  }

  /** The |t| that none of so many looks at a quiet signal passes. */
  double student(double freedom, double looks) {
    return known.computeIfAbsent(
        new Key(tail(2 * looks), 0, rounded(freedom)),
        key ->
            -new TDistribution(null, key.lower())
                .inverseCumulativeProbability(Math.scalb(1.0, key.tail())));
  }

  /** The ratio of two variances that none of so many looks passes. */
  double ratio(double upperFreedom, double lowerFreedom, double looks) {
    return known.computeIfAbsent(
        new Key(tail(looks), rounded(upperFreedom), rounded(lowerFreedom)),
        key ->
            1
                / new FDistribution(null, key.lower(), key.upper(), 1e-12)
                    .inverseCumulativeProbability(Math.scalb(1.0, key.tail())));
  }

  private int tail(double looks) {
    return Math.getExponent(perSignal / Math.max(1, looks));
  }

  /** Down to a power of 1.1, and at least 4. */
  private static double rounded(double freedom) {
    return Math.max(
        4,
        Math.pow(1.1, Math.floor(Math.log(Math.min(2000, Math.max(1, freedom))) / Math.log(1.1))));
  }
}
