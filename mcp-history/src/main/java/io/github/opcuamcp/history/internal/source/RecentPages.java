package io.github.opcuamcp.history.internal.source;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The last pages of a scan, by which an entry that the server sends again is known. */
final class RecentPages<T> {
  private final int entries;

  private final Deque<List<T>> pages = new ArrayDeque<>();
  private int size;

  // Built only when a server misbehaves, so that others do not pay for hashing.
  private @Nullable Set<T> index;

  RecentPages(int entries) {
    this.entries = entries;
  }

  void add(List<T> page) {
    if (page.isEmpty()) {
      return;
    }
    pages.addLast(page);
    size += page.size();
    if (index != null) {
      index.addAll(page);
    }
    while (size - pages.getFirst().size() >= entries) {
      size -= pages.removeFirst().size();
      index = null;
    }
  }

  List<T> last() {
    return pages.isEmpty() ? List.of() : pages.getLast();
  }

  boolean contains(T entry) {
    Set<T> known = index;
    if (known == null) {
      known = new HashSet<>();
      pages.forEach(known::addAll);
      index = known;
    }
    return known.contains(entry);
  }

  /**
   * How many leading entries of a page repeat the end of the last one. Where the last page holds
   * equal entries, a match proves nothing, and the answer is 0.
   */
  int overlap(List<T> page) {
    List<T> last = last();
    int from = last.indexOf(page.get(0));
    if (from < 0 || new HashSet<>(last).size() < last.size()) {
      return 0;
    }
    int length = Math.min(last.size() - from, page.size());
    return last.subList(from, from + length).equals(page.subList(0, length)) ? length : 0;
  }
}
