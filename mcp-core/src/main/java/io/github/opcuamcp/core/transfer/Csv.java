package io.github.opcuamcp.core.transfer;

import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes RFC 4180 rows in which no text can become a spreadsheet formula. */
public final class Csv {
  private Csv() {}

  /** One row with its line end. A {@link Number} or {@link Boolean} is bare, and null is empty. */
  public static String row(@Nullable Object... cells) {
    StringJoiner row = new StringJoiner(",", "", "\r\n");
    for (Object cell : cells) {
      row.add(cell == null ? "" : isBare(cell) ? cell.toString() : text(cell.toString()));
    }
    return row.toString();
  }

  private static boolean isBare(Object cell) {
    return cell instanceof Boolean
        || (cell instanceof Number number && Double.isFinite(number.doubleValue()));
  }

  private static String text(String text) {
    String start = text.stripLeading();
    boolean formula =
        (!start.isEmpty() && "=+-@＝＋－＠".indexOf(start.charAt(0)) >= 0)
            || text.startsWith("\t")
            || text.startsWith("\r");
    String safe = formula ? "'" + text : text;
    // A semicolon or a tab separates cells in some locales.
    return safe.chars().anyMatch(c -> ",;\"\r\n\t".indexOf(c) >= 0)
        ? '"' + safe.replace("\"", "\"\"") + '"'
        : safe;
  }
}
