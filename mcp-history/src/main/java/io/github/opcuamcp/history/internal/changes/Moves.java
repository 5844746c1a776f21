package io.github.opcuamcp.history.internal.changes;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Optional;

/**
 * What a baseline's moves from sample to sample allow. A slow signal's level says little, but its
 * moves are well known.
 */
final class Moves {
  /** The samples of a range where its spread began to differ, and where that showed. */
  record Spread(int onset, int alarm) {}

  private final Normal normal;
  private final Odds odds;

  /** The mean square of a move; 0 if there are too few to tell. */
  final double square;

  private final double largest;

  /** How many independent moves each is worth. */
  private final double share;

  Moves(Normal normal, Odds odds) {
    this.normal = normal;
    this.odds = odds;
    if (normal.moves.length < Detector.LEAST_BASELINE / 2) {
      square = 0;
      largest = 0;
      share = 1;
      return;
    }
    Moments moves = Moments.of(normal.moves);
    square = moves.meanSquare();
    largest = moves.reach() + Math.abs(moves.mean());
    // The moves of a smooth signal follow each other, by more than a short baseline shows.
    double memory = Math.max(-moves.memory(), moves.cautiousMemory());
    share = (1 - memory * memory) / (1 + memory * memory);
  }

  /** The first of a range's moves from a sample on that is too large, or else their number. */
  int jump(double[] move, int from) {
    if (square == 0) {
      return move.length;
    }
    double limit =
        Doubles.max(
            odds.student(normal.moves.length * share, 4.0 * move.length) * Math.sqrt(square),
            1.5 * largest,
            2.5 * normal.resolution,
            normal.deviation / 4);
    int alarm = from;
    while (alarm < move.length && Math.abs(move[alarm]) <= limit) {
      alarm++;
    }
    return alarm;
  }

  /** The first change of spread among some of a range's moves, of which 0 stands for none. */
  Optional<Spread> spread(double[] move, int from, int until) {
    if (square == 0) {
      return Optional.empty();
    }
    int[] moved = new int[until - from];
    double[] sums = new double[moved.length + 1];
    double[] squares = new double[moved.length + 1];
    int count = 0;
    for (int i = from; i < until; i++) {
      if (move[i] != 0) {
        sums[count + 1] = sums[count] + move[i];
        squares[count + 1] = squares[count] + move[i] * move[i];
        moved[count++] = i;
      }
    }
    int alarm = count;
    boolean wider = false;
    for (int window = 8; window <= Math.min(512, count); window *= LevelLimits.GROWTH) {
      double looks = 8.0 * move.length / Math.sqrt(window);
      double usual = normal.moves.length * share;
      double high = window * square * Math.max(3, odds.ratio(window * share, usual, looks));
      double low = window * square / Math.max(9, odds.ratio(usual, window * share, looks));
      boolean compared = false;
      for (int end = window; end <= alarm; end++) {
        double sum = squares[end] - squares[end - window];
        if ((sum > high || sum < low) && !compared) {
          DoubleSummaryStatistics seen = windows(window);
          high = Math.max(high, 2 * seen.getMax());
          low = Math.min(low, seen.getMin() / 2);
          compared = true;
        }
        // Moves in one direction are a drift, which the levels judge.
        if (sum < low
            || (sum > high && sum - Math.pow(sums[end] - sums[end - window], 2) / window > high)) {
          alarm = end - 1;
          wider = sum > high;
        }
      }
    }
    return alarm == count
        ? Optional.empty()
        : Optional.of(
            new Spread(onset(move, Arrays.copyOf(moved, count), alarm, wider), moved[alarm]));
  }

  /** The sums of squares of so many of the baseline's moves in a row, or of all if it has fewer. */
  private DoubleSummaryStatistics windows(int window) {
    var windows = new DoubleSummaryStatistics();
    double[] moves = normal.moves;
    double sum = 0;
    for (int i = 0; i < moves.length; i++) {
      sum += moves[i] * moves[i] - (i >= window ? moves[i - window] * moves[i - window] : 0);
      if (i + 1 >= Math.min(window, moves.length)) {
        windows.accept(sum);
      }
    }
    return windows;
  }

  /** Where the new variance explains the moves best. It goes on past the alarm. */
  private int onset(double[] move, int[] moved, int alarm, boolean wider) {
    int end = Math.min(moved.length, alarm + Measurement.SETTLING);
    double best = Double.NEGATIVE_INFINITY;
    double sum = 0;
    int onset = alarm;
    for (int i = end - 1; i >= 0; i--) {
      sum += move[moved[i]] * move[moved[i]] / square;
      double ratio = Math.max(1e-12, sum / (end - i));
      double gain = (end - i) * (ratio - 1 - Math.log(ratio));
      if (i <= alarm && (ratio > 1) == wider && gain > best) {
        best = gain;
        onset = i;
      }
    }
    return moved[onset];
  }
}
