package io.github.opcuamcp.core.internal.tools.observe;

import io.github.opcuamcp.core.subscription.Arrival;
import io.github.opcuamcp.core.subscription.Item;
import io.github.opcuamcp.core.subscription.Listener;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.jspecify.annotations.Nullable;

/**
 * A watch's changes up to a limit, shared fairly among its variables. When it is full, the variable
 * that has most gives up its latest, so a noisy one cannot crowd out a rare one. Each variable's
 * list is whole up to the change from which it was thinned.
 */
final class Shares implements Listener {
  /** One value; {@code order} is its place among all that came. */
  record Seen(Item item, DataValue value, Instant arrived, long order) {}

  /** One variable's changes. */
  static final class Share {
    final List<Seen> kept = new ArrayList<>();
    @Nullable Seen firstOmitted;
    int omitted;

    void omit(Seen change) {
      omitted++;
      firstOmitted =
          firstOmitted == null || change.order() < firstOmitted.order() ? change : firstOmitted;
    }

    void giveUpLatest() {
      omit(kept.remove(kept.size() - 1));
    }
  }

  private final Map<Item, Share> shares = new LinkedHashMap<>();
  private final Map<Item, Seen> initial = new LinkedHashMap<>();
  private final int limit;
  private int kept;
  private long order;
  private int gaps;

  Shares(Collection<Item> variables, int limit) {
    variables.forEach(item -> shares.put(item, new Share()));
    this.limit = limit;
  }

  @Override
  public void value(Item.Value item, DataValue value, Arrival arrival) {
    var seen = new Seen(item, value, arrival.time(), order++);
    Share own = shares.get(item);
    if (own == null || initial.putIfAbsent(item, seen) == null) {
      return;
    } else if (own.omitted > 0 || (isFull() && largest().kept.size() <= own.kept.size() + 1)) {
      own.omit(seen);
      return;
    } else if (isFull()) {
      largest().giveUpLatest();
    } else {
      kept++;
    }
    own.kept.add(seen);
  }

  @Override
  public void gap(Gap cause, Optional<Item> item) {
    gaps++;
  }

  private Share largest() {
    return Collections.max(shares.values(), Comparator.comparingInt(share -> share.kept.size()));
  }

  boolean isFull() {
    return kept >= limit;
  }

  /** True once no further change could be listed. */
  boolean isSettled() {
    int most = largest().kept.size();
    return isFull()
        && initial.size() == shares.size()
        && shares.values().stream()
            .allMatch(share -> share.omitted > 0 || most <= share.kept.size() + 1);
  }

  /** Thins by size as by number, until the changes fit. Returns true if any had to go. */
  boolean fit(long room, ToIntFunction<Seen> bytes) {
    Map<Share, Long> sizes = new HashMap<>();
    shares
        .values()
        .forEach(
            share -> sizes.put(share, share.kept.stream().mapToInt(bytes).asLongStream().sum()));
    long total = sizes.values().stream().mapToLong(Long::longValue).sum();
    boolean cut = total > Math.max(0, room);
    while (total > Math.max(0, room)) {
      Share share = Collections.max(sizes.entrySet(), Map.Entry.comparingByValue()).getKey();
      long freed = bytes.applyAsInt(share.kept.get(share.kept.size() - 1));
      share.giveUpLatest();
      sizes.merge(share, -freed, Long::sum);
      total -= freed;
    }
    return cut;
  }

  Collection<Seen> initial() {
    return initial.values();
  }

  List<Seen> changes() {
    return shares.values().stream()
        .flatMap(share -> share.kept.stream())
        .sorted(Comparator.comparingLong(Seen::order))
        .toList();
  }

  List<Share> thinned() {
    return shares.values().stream().filter(share -> share.omitted > 0).toList();
  }

  /** What came and is not listed, and one for each gap that the server reported. */
  int dropped() {
    return gaps + shares.values().stream().mapToInt(share -> share.omitted).sum();
  }
}
