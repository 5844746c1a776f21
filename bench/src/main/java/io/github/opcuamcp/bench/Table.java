package io.github.opcuamcp.bench;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Prints rows as Markdown, as they are measured. */
final class Table {
  private final PrintStream out;
  private int misses;

  Table(PrintStream out) {
    this.out = out;
    out.println(
        "| Work | Ours | Compared with | Ratio | Target | Result |\n|---|---|---|---|---|---|");
  }

  /** A row whose ratio of ours to the other must be at most the target. */
  void atMost(
      String work, double ours, String otherName, double other, String unit, double target) {
    ratio(work, ours, otherName, other, unit, "at most", target, ours / other <= target);
  }

  void atLeast(
      String work, double ours, String otherName, double other, String unit, double target) {
    ratio(work, ours, otherName, other, unit, "at least", target, ours / other >= target);
  }

  private void ratio(
      String work,
      double ours,
      String otherName,
      double other,
      String unit,
      String bound,
      double target,
      boolean met) {
    row(
        work,
        figure(ours) + " " + unit,
        otherName + ": " + figure(other) + " " + unit,
        String.format(Locale.ROOT, "%.2f", ours / other),
        bound + " " + figure(target),
        met);
  }

  /** A row of any other kind. */
  void row(String work, String ours, String other, String ratio, String target, boolean met) {
    misses += met ? 0 : 1;
    out.println(
        "| "
            + String.join(" | ", work, ours, other, ratio, target, met ? "met" : "**missed**")
            + " |");
  }

  int misses() {
    return misses;
  }

  static String figure(double value) {
    return new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
  }
}
