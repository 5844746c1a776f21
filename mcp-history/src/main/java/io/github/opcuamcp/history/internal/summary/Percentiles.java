package io.github.opcuamcp.history.internal.summary;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.Optional;

/**
 * The values below which a signal spent a share of its time. Past its room it joins neighbours,
 * which moves a rank by under 0.1 %.
 */
final class Percentiles {
  private static final int ROOM = 1 << 15;
  private static final int KEPT = 1 << 12;

  private double[] values = new double[64];
  private double[] weights = new double[64];
  private int size;
  private double total;

  void add(double value, double weight) {
    total += weight;
    if (size > 0 && values[size - 1] == value) {
      weights[size - 1] += weight;
      return;
    } else if (size == ROOM) {
      sort(total / KEPT);
    }
    values = Doubles.ensureCapacity(values, size + 1, size);
    weights = Doubles.ensureCapacity(weights, size + 1, size);
    values[size] = value;
    weights[size++] = weight;
  }

  /**
   * Sorts, and joins neighbours that together weigh no more than this. The heavier of two keeps its
   * value.
   */
  private void sort(double most) {
    double[] sorted = Arrays.copyOf(values, size);
    Arrays.sort(sorted);
    double[] summed = new double[size];
    for (int i = 0; i < size; i++) {
      summed[Arrays.binarySearch(sorted, values[i])] += weights[i];
    }
    int kept = 0;
    double heaviest = 0;
    for (int i = 0; i < sorted.length; i++) {
      if (summed[i] == 0) {
        continue;
      } else if (kept == 0 || weights[kept - 1] + summed[i] > most) {
        weights[kept++] = 0;
        heaviest = 0;
      }
      if (summed[i] > heaviest || weights[kept - 1] < most / 2) {
        values[kept - 1] = sorted[i];
        heaviest = summed[i];
      }
      weights[kept - 1] += summed[i];
    }
    size = kept;
  }

  Optional<Summary.Quantiles> result() {
    sort(0);
    return size == 0
        ? Optional.empty()
        : Optional.of(new Summary.Quantiles(at(0.05), at(0.5), at(0.95)));
  }

  private double at(double share) {
    double sum = 0;
    int index = 0;
    while (index < size - 1 && (sum += weights[index]) < share * total) {
      index++;
    }
    return values[index];
  }
}
