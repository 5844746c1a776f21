package io.github.opcuamcp.history.internal.changes;

import com.google.common.primitives.Doubles;
import io.github.opcuamcp.history.internal.series.Series;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.math3.stat.StatUtils;

/** A measurement's baseline without its incidents, such as an earlier stop. */
final class Normal {
  private static final int PROBES = 400;
  private static final double EDGE = 4;
  private static final double FAR = 12;

  /** The samples that are left, oldest first. */
  final double[] values;

  /** The changes from one of them to the next, without repeats. */
  final double[] moves;

  final double mean;
  final double deviation;

  /** The smallest change that the signal makes. */
  final double resolution;

  /** The extremes, incidents included. */
  final double least;

  final double greatest;

  /** True if the incidents are so many that they are how it always moves. */
  final boolean excursionsAreHabit;

  Normal(Holds holds) {
    Series series = holds.series;
    int end = series.indexFrom(holds.range.start());
    int[] at = IntStream.range(0, end).filter(series::isGood).toArray();
    double[] all = new double[at.length];
    double finest = Double.POSITIVE_INFINITY;
    for (int i = 0; i < all.length; i++) {
      all[i] = series.value(at[i]);
      finest =
          i > 0 && all[i] != all[i - 1] ? Math.min(finest, Math.abs(all[i] - all[i - 1])) : finest;
    }
    resolution = finest;
    least = Doubles.min(all);
    greatest = Doubles.max(all);
    BitSet incidents = incidents(all, all);
    int tail = all.length - 1 - incidents.previousClearBit(all.length - 1);
    if (tail >= 2 * Detector.LEAST_BASELINE) {
      // It has settled at another level, and that is what the range goes on from.
      double[] latest = Arrays.copyOfRange(all, all.length - tail / 2, all.length);
      if (Math.sqrt(StatUtils.variance(latest)) <= 3 * Math.max(resolution, usualMove(latest))) {
        incidents = incidents(all, latest);
      }
    }
    double[] kept = new double[all.length - incidents.cardinality()];
    double[] steps = new double[kept.length];
    LongStream.Builder edges = LongStream.builder();
    int moved = 0;
    for (int i = 0, k = 0; i < all.length; i++) {
      boolean edge = i > 0 && incidents.get(i) != incidents.get(i - 1);
      if (edge) {
        edges.add(series.time(at[i]));
      }
      if (!incidents.get(i)) {
        kept[k++] = all[i];
        if (i > 0 && !edge && at[i - 1] == at[i] - 1 && all[i] != all[i - 1]) {
          steps[moved++] = all[i] - all[i - 1];
        }
      }
    }
    if (kept.length < Detector.LEAST_BASELINE) {
      throw Detector.tooLittle(
          kept.length
              + " steady samples before start_time, where "
              + Detector.LEAST_BASELINE
              + " are needed");
    }
    values = kept;
    moves = Arrays.copyOf(steps, moved);
    Moments moments = Moments.of(kept);
    mean = moments.mean();
    deviation = Math.max(Math.sqrt(moments.variance()), resolution / Math.sqrt(12));
    excursionsAreHabit = holds.isHabit(edges.build().toArray(), (double) kept.length / all.length);
  }

  /**
   * Stretches that go far from the densest half of the {@code typical} values, and no slow wander.
   */
  private BitSet incidents(double[] all, double[] typical) {
    double[] sorted = probes(typical.length, i -> typical[i]);
    int half = sorted.length / 2;
    int best = 0;
    for (int i = 1; i + half < sorted.length; i++) {
      best = sorted[i + half] - sorted[i] < sorted[best + half] - sorted[best] ? i : best;
    }
    double centre = (sorted[best] + sorted[best + half]) / 2;
    double scale = Math.max(resolution, (sorted[best + half] - sorted[best]) / 1.349);
    double abrupt = FAR * Math.max(resolution, usualMove(typical));
    var incidents = new BitSet();
    for (int i = 0; i < all.length; i++) {
      int from = i;
      double peak = 0;
      double jump = 0;
      for (; i < all.length && Math.abs(all[i] - centre) > EDGE * scale; i++) {
        peak = Math.max(peak, Math.abs(all[i] - centre));
        jump =
            Math.max(
                jump,
                Math.max(
                    Math.abs(all[i] - all[Math.max(0, i - 1)]),
                    Math.abs(all[i] - all[Math.min(all.length - 1, i + 1)])));
      }
      if (peak > FAR * scale && (jump > abrupt || peak > 3 * FAR * scale)) {
        incidents.set(from, i);
      }
    }
    return incidents;
  }

  private static double usualMove(double[] values) {
    double[] moves = probes(values.length - 1, i -> Math.abs(values[i + 1] - values[i]));
    return moves[moves.length / 2];
  }

  /**
   * Up to {@link #PROBES} of the values, sorted. They are spread by the golden ratio, which no
   * machine cycle is in step with.
   */
  private static double[] probes(int count, IntToDoubleFunction value) {
    double[] probes = new double[Math.min(count, PROBES)];
    Arrays.setAll(
        probes,
        i -> value.applyAsDouble(count <= PROBES ? i : (int) (i * 0.6180339887498949 % 1 * count)));
    Arrays.sort(probes);
    return probes;
  }
}
