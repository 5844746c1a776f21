package io.github.opcuamcp.history.internal.correlate;

import com.google.common.math.IntMath;
import com.google.common.primitives.Doubles;
import java.util.Arrays;
import org.apache.commons.math3.transform.DftNormalization;
import org.apache.commons.math3.transform.FastFourierTransformer;
import org.apache.commons.math3.transform.TransformType;

/**
 * Pearson's coefficient of two series at every lag, over the points that both have. By Fourier
 * transform, since a search tries hundreds of signals.
 */
final class Lagged {
  private final int size;
  private final double[] pairs;
  private final double[] sumA;
  private final double[] sumB;
  private final double[] squaresA;
  private final double[] squaresB;
  private final double[] products;

  /** NaN marks a gap. Both must be centred. */
  Lagged(double[] a, double[] b) {
    size = sizeFor(a);
    double[][] hasA = spectrum(a, 0);
    double[][] hasB = spectrum(b, 0);
    double[][] ofA = spectrum(a, 1);
    double[][] ofB = spectrum(b, 1);
    pairs = sums(hasA, hasB);
    sumA = sums(ofA, hasB);
    sumB = sums(hasA, ofB);
    squaresA = sums(spectrum(a, 2), hasB);
    squaresB = sums(hasA, spectrum(b, 2));
    products = sums(ofA, ofB);
  }

  private static int sizeFor(double[] values) {
    return IntMath.ceilingPowerOfTwo(values.length + values.length / 3 + 3);
  }

  private static double[][] spectrum(double[] values, int power) {
    double[][] parts = new double[2][sizeFor(values)];
    for (int i = 0; i < values.length; i++) {
      parts[0][i] =
          Double.isNaN(values[i])
              ? 0
              : power == 0 ? 1 : power == 1 ? values[i] : values[i] * values[i];
    }
    FastFourierTransformer.transformInPlace(
        parts, DftNormalization.STANDARD, TransformType.FORWARD);
    return parts;
  }

  /** At each lag, the sum of the first series times the second so much later. */
  private static double[] sums(double[][] first, double[][] second) {
    double[][] parts = new double[2][first[0].length];
    for (int i = 0; i < parts[0].length; i++) {
      parts[0][i] = first[0][i] * second[0][i] + first[1][i] * second[1][i];
      parts[1][i] = first[0][i] * second[1][i] - first[1][i] * second[0][i];
    }
    FastFourierTransformer.transformInPlace(
        parts, DftNormalization.STANDARD, TransformType.INVERSE);
    return parts[0];
  }

  /** Up to a third of its length. */
  static double[] autocorrelation(double[] values) {
    double[][] spectrum = spectrum(values, 1);
    double[] sums = sums(spectrum, spectrum);
    return Arrays.stream(sums, 0, values.length / 3 + 2).map(sum -> sum / sums[0]).toArray();
  }

  int pairs(int lag) {
    return (int) Math.round(pairs[Math.floorMod(lag, size)]);
  }

  /** NaN if one is constant in the points that they share. */
  double coefficient(int lag) {
    int at = Math.floorMod(lag, size);
    double count = pairs(lag);
    double spreadA = squaresA[at] - sumA[at] * sumA[at] / count;
    double spreadB = squaresB[at] - sumB[at] * sumB[at] / count;
    return spreadA > 1e-9 * squaresA[0] && spreadB > 1e-9 * squaresB[0]
        ? Doubles.constrainToRange(
            (products[at] - sumA[at] * sumB[at] / count) / Math.sqrt(spreadA * spreadB), -1, 1)
        : Double.NaN;
  }
}
