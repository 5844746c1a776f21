package io.github.opcuamcp.core.internal.tools.browse;

import com.google.common.base.Strings;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a query that matches nothing may have meant, in the words that the servers use. */
final class Respelling {
  /** A shorter word is one slip away from too many others. */
  private static final int SHORTEST = 4;

  private final SortedSet<String> vocabulary = new TreeSet<>();

  void learn(Walk walk) {
    walk.steps().stream()
        .flatMap(step -> Stream.of(step.name(), step.displayName, step.description))
        .distinct()
        .forEach(text -> vocabulary.addAll(NameSearch.tokens(text)));
  }

  /** Queries to try in turn: with the unknown words mended, and then with every plural singular. */
  List<String> of(String query) {
    List<String> words = NameSearch.words(query);
    List<String> mended =
        words.stream()
            .map(word -> occurs(word) ? word : singular(word).or(() -> nearest(word)).orElse(word))
            .toList();
    return Stream.of(mended, mended.stream().map(word -> singular(word).orElse(word)).toList())
        .filter(other -> !other.equals(words))
        .distinct()
        .map(other -> String.join(" ", other))
        .toList();
  }

  private boolean occurs(String word) {
    return vocabulary.stream().anyMatch(known -> known.contains(word));
  }

  /** English and German endings. */
  private Optional<String> singular(String word) {
    return Stream.of(
            word.replaceFirst("ies$", "y"),
            word.replaceFirst("[sne]$", ""),
            word.replaceFirst("(es|en|er)$", ""))
        .filter(stem -> stem.length() >= 3 && !stem.equals(word) && vocabulary.contains(stem))
        .findFirst();
  }

  /** Never for a word with a digit: motor 3 is no misspelling of motor 4. */
  private Optional<String> nearest(String word) {
    if (word.length() < SHORTEST || word.chars().anyMatch(Character::isDigit)) {
      return Optional.empty();
    }
    int slips = word.length() < 8 ? 1 : 2;
    return IntStream.rangeClosed(1, slips)
        .boxed()
        .flatMap(allowed -> vocabulary.stream().filter(known -> isWithin(word, known, allowed)))
        .findFirst();
  }

  /** A slip is a letter that is missing, added, wrong, or swapped with its neighbour. */
  private static boolean isWithin(String one, String other, int slips) {
    if (Math.abs(one.length() - other.length()) > slips) {
      return false;
    }
    int same = Strings.commonPrefix(one, other).length();
    String a = one.substring(same);
    String b = other.substring(same);
    if (a.isEmpty() || b.isEmpty()) {
      return true;
    }
    boolean swapped =
        a.length() > 1
            && b.length() > 1
            && a.charAt(0) == b.charAt(1)
            && a.charAt(1) == b.charAt(0);
    return slips > 0
        && (isWithin(a.substring(1), b.substring(1), slips - 1)
            || isWithin(a.substring(1), b, slips - 1)
            || isWithin(a, b.substring(1), slips - 1)
            || (swapped && isWithin(a.substring(2), b.substring(2), slips - 1)));
  }
}
