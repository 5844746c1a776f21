package io.github.opcuamcp.gms.internal.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Nelson's rules 1 to 3 for a chart of individual values. */
final class NelsonRules {
  /** The points from {@code start} up to but not including {@code end}, which break a rule. */
  record Run(int rule, String description, int start, int end) {}

  private NelsonRules() {}

  /** Each run is given once, at its full length. */
  static List<Run> check(double[] values, Spread spread) {
    if (!spread.varies()) {
      return List.of();
    }
    List<Run> found = new ArrayList<>();
    IntUnaryOperator side = i -> (int) Math.signum(values[i] - spread.mean());
    runs(
        values.length,
        i -> Math.abs(values[i] - spread.mean()) > 3 * spread.within() ? side.applyAsInt(i) : 0,
        1,
        (start, end, sign) ->
            found.add(
                new Run(
                    1,
                    "More than three sigma " + (sign > 0 ? "above" : "below") + " the mean",
                    start,
                    end)));
    runs(
        values.length,
        side,
        9,
        (start, end, sign) ->
            found.add(
                new Run(
                    2,
                    (end - start) + " in a row " + (sign > 0 ? "above" : "below") + " the mean",
                    start,
                    end)));
    // Six points make five steps.
    runs(
        values.length - 1,
        i -> (int) Math.signum(values[i + 1] - values[i]),
        5,
        (start, end, sign) ->
            found.add(
                new Run(
                    3,
                    (end + 1 - start) + " in a row " + (sign > 0 ? "rising" : "falling"),
                    start,
                    end + 1)));
    return found;
  }

  private interface RunSink {
    void accept(int start, int end, int sign);
  }

  /** Reports the stretches of one sign that are long enough. Zero ends a stretch. */
  private static void runs(int count, IntUnaryOperator sign, int shortest, RunSink sink) {
    int start = 0;
    for (int end = 1; end <= count; end++) {
      if (end == count || sign.applyAsInt(end) != sign.applyAsInt(start)) {
        if (sign.applyAsInt(start) != 0 && end - start >= shortest) {
          sink.accept(start, end, sign.applyAsInt(start));
        }
        start = end;
      }
    }
  }
}
