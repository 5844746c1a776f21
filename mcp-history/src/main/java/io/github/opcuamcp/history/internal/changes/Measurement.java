package io.github.opcuamcp.history.internal.changes;

import com.google.common.base.Suppliers;
import io.github.opcuamcp.history.internal.timeline.SampleArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;

/** Looks for a change of level, a jump and a change of spread in a noisy signal, and dates each. */
final class Measurement {
  private static final int MOST_EPISODES = 12;

  /** So many samples tell what a change turned into, and that a signal is back. */
  static final int SETTLING = 12;

  /** Standard deviations from which a distance that proves no change is still worth a word. */
  private static final double FAR = 6;

  private final Holds holds;
  private final SampleArray series;

  private final Normal normal;
  private final LevelLimits levels;
  private final Supplier<Wander> wander;
  private final Moves moves;
  private final double band;

  /** The range's samples: their places in the series, and their distances from the mean. */
  private final int[] at;

  private final double[] off;

  /** Of the distances before each. */
  private final double[] sums;

  /** The change that led to each, or 0 where there is none to judge. */
  private final double[] move;

  /** The largest shift that only the chance of a slower process kept from being a finding. */
  private double excused;

  /** A finding, the sample where it began, and the one that gave it away. */
  private record Episode(Finding finding, int onset, int alarm) {}

  Measurement(Holds holds, Odds odds) {
    this.holds = holds;

    series = holds.series;
    normal = new Normal(holds);
    levels = new LevelLimits(normal, odds);
    wander = Suppliers.memoize(() -> new Wander(normal, odds));
    moves = new Moves(normal, odds);
    band = Math.max(3 * normal.deviation, normal.resolution);
    int first = series.indexFrom(holds.range.start());
    int[] good = series.good(first, series.size());
    at =
        normal.excursionsAreHabit
            ? IntStream.of(good).filter(i -> !isExcursion(series.value(i))).toArray()
            : good;
    long pause = 0;
    for (int i = 1; i < first; i++) {
      long since = series.time(i) - series.time(i - 1);
      pause = since > pause ? since : pause;
    }
    off = new double[at.length];
    sums = new double[at.length + 1];
    move = new double[at.length];
    for (int k = 0; k < at.length; k++) {
      int i = at[k];
      off[k] = series.value(i) - normal.mean;
      sums[k + 1] = sums[k] + off[k];
      boolean follows =
          k > 0
              ? at[k - 1] == i - 1
              : i == first && series.value(i - 1) == normal.values[normal.values.length - 1];
      move[k] =
          follows && series.time(i) - series.time(i - 1) <= 2 * pause
              ? series.value(i) - series.value(i - 1)
              : 0;
    }
  }

  /** True for a value away from the normal ones, where the baseline's incidents went too. */
  private boolean isExcursion(double value) {
    double margin = 0.2 * Math.abs(value - normal.mean);
    return Math.abs(value - normal.mean) > band
        && value >= normal.least - margin
        && value <= normal.greatest + margin
        && Math.abs((value > normal.mean ? normal.greatest : normal.least) - normal.mean)
            > 3 * band;
  }

  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    for (int from = 0; from < at.length && findings.size() < MOST_EPISODES; ) {
      Optional<Episode> episode = next(from);
      if (episode.isEmpty()) {
        break;
      }
      findings.add(episode.get().finding());
      from =
          episode.get().finding().kind() == Finding.Kind.SPREAD
              ? at.length
              : returnAfter(episode.get().alarm());
    }
    if (moves.square > 0) {
      double reach = normal.moments.reach() + band;
      holds.stuck(value -> Math.abs(value - normal.mean) <= reach).ifPresent(findings::add);
    }
    return findings;
  }

  /**
   * After {@link #findings}, the largest shift that the baseline was too short to judge, in
   * standard deviations.
   */
  Optional<Double> undecided() {
    double farthest = 0;
    for (int end = LevelLimits.GROWTH; end <= at.length; end++) {
      double distance = Math.abs(sums[end] - sums[end - LevelLimits.GROWTH]) / LevelLimits.GROWTH;
      farthest = distance > farthest ? distance : farthest;
    }
    boolean far = farthest > Math.max(FAR * normal.deviation, levels.least(LevelLimits.GROWTH));
    return Optional.of(Math.max(excused, far ? farthest : 0) / normal.deviation)
        .filter(size -> size > 0);
  }

  /** The first sample of a stretch that is normal again. */
  private int returnAfter(int alarm) {
    int calm = 0;
    for (int i = alarm + 1; i < at.length; i++) {
      calm = Math.abs(off[i]) <= band / 2 || (calm > 0 && Math.abs(off[i]) <= band) ? calm + 1 : 0;
      if (calm == SETTLING) {
        return i + 2 - SETTLING;
      }
    }
    return at.length;
  }

  private Optional<Episode> next(int from) {
    int jump = moves.jump(move, from);
    int first = levelAlarm(from, jump);
    Optional<Episode> shift =
        first == at.length
            ? Optional.empty()
            : Optional.of(jump == first ? jump(jump) : level(from, first));
    Optional<Episode> spread =
        moves
            .spread(move, from, shift.map(Episode::onset).orElse(at.length))
            .map(found -> spreadFrom(found.onset(), found.alarm()));
    return spread.isPresent() ? spread : shift;
  }

  /** The first sample before {@code until} that shows another level, or else that one. */
  private int levelAlarm(int from, int until) {
    int alarm = until;
    for (int window = 1; window <= at.length - from; window *= LevelLimits.GROWTH) {
      double limit = window * levels.of(window, 4.0 * at.length / Math.sqrt(window));
      for (int end = from + window; end <= alarm; end++) {
        double sum = sums[end] - sums[end - window];
        if (Math.abs(sum) > limit) {
          double rise =
              end < from + 2 * window ? 0 : sum - sums[end - window] + sums[end - 2 * window];
          if (wander.get().explains(sum / window, rise / window, window, end)) {
            excused = Math.max(excused, Math.abs(sum) / window);
          } else {
            alarm = end - 1;
          }
        }
      }
    }
    return alarm;
  }

  private Episode spreadFrom(int onset, int alarm) {
    int end = Math.min(at.length, Math.max(alarm, onset) + 2 * SETTLING);
    double after = Math.sqrt(Moments.of(Arrays.copyOfRange(off, onset, end)).variance());
    return new Episode(
        new Finding(
            Finding.Kind.SPREAD,
            series.time(at[onset]),
            normal.deviation,
            after,
            size(onset),
            false,
            0),
        onset,
        alarm);
  }

  /** True if it goes on swinging to both sides, far more than it did. */
  private boolean swings(int onset) {
    int end = Math.min(at.length, onset + 1 + SETTLING);
    long ups =
        IntStream.range(onset + 1, end)
            .filter(i -> move[i] > 2.5 * Math.sqrt(moves.square))
            .count();
    long downs =
        IntStream.range(onset + 1, end)
            .filter(i -> move[i] < -2.5 * Math.sqrt(moves.square))
            .count();
    double[] next = Arrays.copyOfRange(off, onset, end);
    return moves.square > 0
        && ups >= 2
        && downs >= 2
        && Math.abs(StatUtils.mean(next)) < Math.sqrt(StatUtils.variance(next));
  }

  private Episode jump(int onset) {
    if (swings(onset)) {
      return spreadFrom(onset, onset);
    }
    int end = Math.min(at.length, onset + SETTLING);
    double before = off[onset] - move[onset];
    double sign = Math.signum(move[onset]);
    long onward =
        IntStream.range(onset + 1, end)
            .filter(i -> sign * move[i] > Math.abs(move[onset]) / 3)
            .count();
    if (onward >= 4) {
      return episode(
          Finding.Kind.RAMP, onset, onset, before, peak(onset, returnAfter(onset), sign));
    }
    int back = onset + 1;
    while (back < end && sign * (off[back] - before) > Math.abs(move[onset]) / 3) {
      back++;
    }
    return episode(
        back - onset <= 3 && back < at.length ? Finding.Kind.SPIKE : Finding.Kind.STEP,
        onset,
        onset,
        Math.abs(before) <= band && moves.square > square(normal.deviation) ? 0 : before,
        StatUtils.percentile(off, onset, back - onset, 50));
  }

  /** Fits a step and a ramp from each possible onset by least squares, and takes the best. */
  private Episode level(int from, int alarm) {
    int recent = Math.abs(off[alarm]) > band ? 1 : Math.min(alarm + 1 - from, 4);
    double sign = StatUtils.sum(off, alarm + 1 - recent, recent) < 0 ? -1 : 1;
    int back = returnAfter(alarm);
    int rising = alarm;
    while (rising > from && sign * off[rising - 1] > 0) {
      rising--;
    }
    int end = Math.min(back, alarm + 1 + Math.max(SETTLING, alarm - rising));
    // A later, larger change is another story, and must not draw the fit to itself.
    for (int i = alarm + 1; i < end; i++) {
      end = Math.abs(move[i]) > 3 * Math.max(band, Math.abs(off[i - 1])) ? i : end;
    }
    double sum = 0;
    double weighted = 0;
    double best = -1;
    int onset = alarm;
    double slope = 0;
    for (int i = end - 1; i >= from; i--) {
      double count = end - i;
      sum += sign * off[i];
      weighted += sum;
      double squares = count * (count + 1) * (2 * count + 1) / 6;
      // A step is the simpler story, so a ramp must fit clearly better.
      double ramp = square(weighted) / squares - 4 * square(normal.deviation);
      if (i <= alarm && sum > 0 && Math.max(ramp, square(sum) / count) > best) {
        best = Math.max(ramp, square(sum) / count);
        slope = best == ramp ? weighted / squares : 0;
        onset = i;
      }
    }
    // An onset that noise could have made must not come before another signal's true one.
    onset = slope > 0 ? (int) Math.min(alarm, onset + normal.deviation / slope) : onset;
    while (onset < alarm && sign * off[onset] < (slope > 0 ? 1 : 2) * normal.deviation) {
      onset++;
    }
    onset = Math.max(onset, firstPush(from, alarm, sign));
    if (swings(alarm)) {
      onset = alarm;
      while (onset > from && Math.abs(off[onset - 1]) > band) {
        onset--;
      }
      return spreadFrom(onset, alarm);
    } else if (slope > 0) {
      return episode(Finding.Kind.RAMP, onset, alarm, 0, peak(onset, back, sign));
    }
    boolean brief = back - onset <= 3 && back < at.length;
    return episode(
        brief ? Finding.Kind.SPIKE : Finding.Kind.STEP,
        onset,
        alarm,
        0,
        brief ? off[alarm] : StatUtils.percentile(off, onset, end - onset, 50));
  }

  /**
   * A slow signal may have wandered the same way before its change. This dates the change by what
   * each sample adds to the one before, with Page's cumulative sum.
   */
  private int firstPush(int from, int alarm, double sign) {
    double memory = normal.moments.memory();
    if (memory < 0.5) {
      return from;
    }
    double surprise = normal.deviation * Math.sqrt(1 - memory * memory);
    double sum = 0;
    double best = 0;
    int onset = from;
    for (int i = alarm; i > from; i--) {
      sum += sign * (off[i] - memory * off[i - 1]) / surprise - 1.5;
      if (sum > best) {
        best = sum;
        onset = i;
      }
    }
    // A drift that is too gentle to show in single samples keeps the date of its fit.
    return best > 3 ? onset : from;
  }

  private double peak(int from, int until, double sign) {
    return sign > 0
        ? StatUtils.max(off, from, until - from)
        : StatUtils.min(off, from, until - from);
  }

  private Episode episode(Finding.Kind kind, int onset, int alarm, double before, double after) {
    return new Episode(
        new Finding(
            kind,
            series.time(at[onset]),
            normal.mean + before,
            normal.mean + after,
            size(onset),
            isExcursion(normal.mean + after),
            0),
        onset,
        alarm);
  }

  /** Only the first samples count, since consequences often grow larger than their cause. */
  private double size(int onset) {
    return IntStream.range(onset, Math.min(at.length, onset + 3))
            .mapToDouble(i -> Math.abs(off[i]))
            .max()
            .orElse(0)
        / normal.deviation;
  }

  private static double square(double value) {
    return value * value;
  }
}
