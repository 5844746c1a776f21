package io.github.opcuamcp.tia.simaticml;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Pairs the items of two lists, so that one insertion is not seen as a change to all after it. */
final class Alignment {
  static final int NONE = -1;

  /** Indexes into both lists. One is {@link #NONE} for an item that was added or removed. */
  record Pair(int left, int right, boolean moved) {}

  /** How alike two items are, by index; zero if they must not be paired. */
  @FunctionalInterface
  interface Likeness {
    double of(int left, int right);
  }

  // Past this many cells a table is too slow, and a simpler pairing is used.
  private static final int MAX_CELLS = 40_000;

  private final int[] partner;
  private final boolean[] taken;
  private final boolean[] moved;

  private Alignment(int leftSize, int rightSize) {
    partner = new int[leftSize];
    Arrays.fill(partner, NONE);
    moved = new boolean[leftSize];
    taken = new boolean[rightSize];
  }

  /**
   * Pairs equal keys in order, then equal keys that moved, if asked, and then the most alike of
   * what is left between those.
   */
  static List<Pair> of(List<?> left, List<?> right, boolean findMoves, Likeness likeness) {
    return aligned(left, right, findMoves, likeness).pairs();
  }

  /** As {@link #of} with moves, where items that are at least so alike count as moved too. */
  static List<Pair> withEditedMoves(List<?> left, List<?> right, Likeness likeness, double least) {
    Alignment alignment = aligned(left, right, true, likeness);
    alignment.pairLeftovers(likeness, least);
    return alignment.pairs();
  }

  private static Alignment aligned(
      List<?> left, List<?> right, boolean findMoves, Likeness likeness) {
    var alignment = new Alignment(left.size(), right.size());
    alignment.pairEqual(left, right);
    if (findMoves) {
      alignment
          .occurrences(left, right)
          .forEach(
              pair -> {
                alignment.pair(pair.left(), pair.right());
                alignment.moved[pair.left()] = true;
              });
    }
    alignment.pairGaps(likeness);
    return alignment;
  }

  private void pairLeftovers(Likeness likeness, double least) {
    int[] lefts = IntStream.range(0, partner.length).filter(l -> partner[l] == NONE).toArray();
    int[] rights = IntStream.range(0, taken.length).filter(r -> !taken[r]).toArray();
    if ((long) lefts.length * rights.length > MAX_CELLS) {
      return;
    }
    for (int l : lefts) {
      IntStream.of(rights)
          .boxed()
          .filter(r -> !taken[r] && likeness.of(l, r) >= least)
          .max(Comparator.comparingDouble(r -> likeness.of(l, r)))
          .ifPresent(
              r -> {
                pair(l, r);
                moved[l] = true;
              });
    }
  }

  private void pair(int left, int right) {
    partner[left] = right;
    taken[right] = true;
  }

  private void pairEqual(List<?> left, List<?> right) {
    int start = 0;
    int leftEnd = left.size();
    int rightEnd = right.size();
    for (;
        start < leftEnd && start < rightEnd && left.get(start).equals(right.get(start));
        start++) {
      pair(start, start);
    }
    while (start < leftEnd
        && start < rightEnd
        && left.get(leftEnd - 1).equals(right.get(rightEnd - 1))) {
      pair(--leftEnd, --rightEnd);
    }
    Likeness equal = (l, r) -> left.get(l).equals(right.get(r)) ? 1 : 0;
    if ((long) (leftEnd - start) * (rightEnd - start) > MAX_CELLS) {
      // Keys that occur once are safe anchors. Repeated ones are paired between them.
      Map<Object, Integer> counts = new HashMap<>();
      Stream.concat(left.stream(), right.stream())
          .forEach(key -> counts.merge(key, 1, Integer::sum));
      pairRising(
          occurrences(left, right).stream()
              .filter(pair -> counts.getOrDefault(left.get(pair.left()), 0) == 2)
              .toList());
    }
    pairGaps(equal);
  }

  /** The n-th unpaired occurrence of each key on the left, with the n-th on the right. */
  private List<Pair> occurrences(List<?> left, List<?> right) {
    Map<Object, Deque<Integer>> places = new HashMap<>();
    IntStream.range(0, right.size())
        .filter(r -> !taken[r])
        .forEach(r -> places.computeIfAbsent(right.get(r), key -> new ArrayDeque<>()).add(r));
    List<Pair> found = new ArrayList<>();
    for (int l = 0; l < left.size(); l++) {
      Deque<Integer> free = partner[l] == NONE ? places.get(left.get(l)) : null;
      if (free != null && !free.isEmpty()) {
        found.add(new Pair(l, free.remove(), false));
      }
    }
    return found;
  }

  /** Takes the longest run of candidates whose right indexes rise. */
  private void pairRising(List<Pair> candidates) {
    TreeMap<Integer, Integer> tails = new TreeMap<>();
    int[] previous = new int[candidates.size()];
    for (int i = 0; i < candidates.size(); i++) {
      int right = candidates.get(i).right();
      Map.Entry<Integer, Integer> below = tails.lowerEntry(right);
      previous[i] = below == null ? NONE : below.getValue();
      Integer above = tails.higherKey(right);
      if (above != null) {
        tails.remove(above);
      }
      tails.put(right, i);
    }
    for (int i = tails.isEmpty() ? NONE : tails.lastEntry().getValue();
        i != NONE;
        i = previous[i]) {
      pair(candidates.get(i).left(), candidates.get(i).right());
    }
  }

  private void pairGaps(Likeness likeness) {
    int leftStart = 0;
    int rightStart = 0;
    for (int l = 0; l <= partner.length; l++) {
      if (l == partner.length || (partner[l] != NONE && !moved[l])) {
        int r = l == partner.length ? taken.length : partner[l];
        if (leftStart < l && rightStart < r) {
          pairBest(
              IntStream.range(leftStart, l).filter(i -> partner[i] == NONE).toArray(),
              IntStream.range(rightStart, r).filter(i -> !taken[i]).toArray(),
              likeness);
        }
        leftStart = l + 1;
        rightStart = r + 1;
      }
    }
  }

  /** The pairing, in order, with the greatest sum of likeness. */
  private void pairBest(int[] lefts, int[] rights, Likeness likeness) {
    if ((long) lefts.length * rights.length > MAX_CELLS) {
      IntStream.range(0, Math.min(lefts.length, rights.length))
          .filter(i -> likeness.of(lefts[i], rights[i]) > 0)
          .forEach(i -> pair(lefts[i], rights[i]));
      return;
    }
    double[][] best = new double[lefts.length + 1][rights.length + 1];
    for (int l = lefts.length - 1; l >= 0; l--) {
      for (int r = rights.length - 1; r >= 0; r--) {
        best[l][r] =
            Math.max(
                best[l + 1][r + 1] + likeness.of(lefts[l], rights[r]),
                Math.max(best[l + 1][r], best[l][r + 1]));
      }
    }
    int l = 0;
    int r = 0;
    while (l < lefts.length && r < rights.length) {
      double score = likeness.of(lefts[l], rights[r]);
      if (score > 0 && best[l + 1][r + 1] + score >= best[l][r]) {
        pair(lefts[l++], rights[r++]);
      } else if (best[l + 1][r] >= best[l][r + 1]) {
        l++;
      } else {
        r++;
      }
    }
  }

  private List<Pair> pairs() {
    List<Pair> pairs = new ArrayList<>();
    int r = 0;
    for (int l = 0; l <= partner.length; l++) {
      int upTo = l == partner.length ? taken.length : moved[l] ? NONE : partner[l];
      for (; r < upTo; r++) {
        if (!taken[r]) {
          pairs.add(new Pair(NONE, r, false));
        }
      }
      if (l < partner.length) {
        pairs.add(new Pair(l, partner[l], moved[l]));
      }
    }
    return pairs;
  }
}
