package io.github.opcuamcp.history.internal.changes;

import io.github.opcuamcp.history.internal.timeline.SampleArray;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntToDoubleFunction;
import java.util.stream.LongStream;
import org.apache.commons.math3.stat.StatUtils;

/** A measurement's baseline without its incidents, such as an earlier stop. */
final class Normal {
  private static final int PROBES = 400;

  /** The golden ratio's fraction, in units of 2^-32. */
  private static final int GOLDEN = 0x9E3779B9;

  private static final double EDGE = 4;
  private static final double FAR = 12;

  /** The samples that are left, oldest first. */
  final double[] values;

  /** The changes from one of them to the next, without repeats. */
  final double[] moves;

  final Moments moments;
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
    SampleArray series = holds.series;
    int end = series.indexFrom(holds.range.start());
    int[] at = series.good(0, end);
    double[] all = new double[at.length];
    double finest = Double.POSITIVE_INFINITY;
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < all.length; i++) {
      double value = series.value(at[i]);
      double step = i == 0 ? 0 : Math.abs(value - all[i - 1]);
      all[i] = value;
      finest = step < finest && step > 0 ? step : finest;
      low = value < low ? value : low;
      high = value > high ? value : high;
    }
    resolution = finest;
    least = low;
    greatest = high;
    BitSet incidents = incidents(all, all);
    int tail = all.length - 1 - incidents.previousClearBit(all.length - 1);
    if (tail >= 2 * Detector.LEAST_BASELINE) {
      // It has settled at another level, and that is what the range goes on from.
      double[] latest = Arrays.copyOfRange(all, all.length - tail / 2, all.length);
      if (Math.sqrt(StatUtils.variance(latest)) <= 3 * Math.max(resolution, usualMove(latest))) {
        incidents = incidents(all, latest);
      }
    }
    boolean calm = incidents.isEmpty();
    double[] kept = calm ? all : new double[all.length - incidents.cardinality()];
    double[] steps = new double[Math.max(0, kept.length - 1)];
    LongStream.Builder edges = LongStream.builder();
    int moved = 0;
    for (int i = 0, k = 0; i < all.length; i++) {
      boolean edge = !calm && i > 0 && incidents.get(i) != incidents.get(i - 1);
      if (edge) {
        edges.add(series.time(at[i]));
      }
      if (calm || !incidents.get(i)) {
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
    moves = moved == steps.length ? steps : Arrays.copyOf(steps, moved);
    moments = Moments.of(kept);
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
    var incidents = new BitSet();
    if (Math.max(greatest - centre, centre - least) <= FAR * scale) {
      return incidents;
    }
    double abrupt = FAR * Math.max(resolution, usualMove(typical));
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
        i ->
            value.applyAsDouble(
                count <= PROBES
                    ? i
                    : (int) ((Integer.toUnsignedLong(i * GOLDEN) * count) >>> Integer.SIZE)));
    Arrays.sort(probes);
    return probes;
  }
}
