package io.github.opcuamcp.core.json;

import io.github.opcuamcp.core.internal.Internal;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Suggests what a misspelt name meant. */
@Internal
public final class Spelling {
  private Spelling() {}

  /** "Did you mean X? " and the list of valid names. */
  public static String hint(String given, Collection<String> valid) {
    return nearest(given, valid).map(name -> "Did you mean " + name + "? ").orElse("")
        + (valid.isEmpty() ? "No name is valid here." : "Valid: " + String.join(", ", valid) + ".");
  }

  /** The valid name with the fewest edits, if it is near enough to be a slip. */
  public static Optional<String> nearest(String given, Collection<String> valid) {
    String sought = Json.excerpt(given).toLowerCase(Locale.ROOT);
    ToIntFunction<String> edits = name -> distance(sought, name.toLowerCase(Locale.ROOT));
    return valid.stream()
        .min(Comparator.comparingInt(edits))
        .filter(name -> edits.applyAsInt(name) <= Math.max(2, name.length() / 2));
  }

  private static int distance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j <= to.length(); j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
