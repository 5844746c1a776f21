package io.github.opcuamcp.core.observe;

import java.util.ArrayList;
import java.util.List;

/** Keeps notifications up to a limit, and counts the rest. */
final class Collected<T> {
  private final List<T> items = new ArrayList<>();
  private final int limit;
  private int dropped;

  Collected(int limit) {
    this.limit = limit;
  }

  void add(T item) {
    if (isFull()) {
      dropped++;
    } else {
      items.add(item);
    }
  }

  void countGap() {
    dropped++;
  }

  boolean isFull() {
    return items.size() >= limit;
  }

  Observation<T> finish() {
    return new Observation<>(List.copyOf(items), isFull(), dropped);
  }
}
