package io.github.opcuamcp.core.internal.call.turn;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Lets only so many of a host's calls work at once as the heap has room for, since the size of a
 * reply is not known beforehand. A call that lasts is mostly waiting, for a server or a person, and
 * stops counting while the heap is half empty. So a stalled server does not hold up the others.
 */
public final class CallThrottle {
  /** A reply of the default budget, as decoded values, as a tree and as text. */
  private static final long BYTES_A_CALL = 24L << 20;

  private static final long LASTING_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final long COLLECT_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final long heap;
  private final long places;
  private final LongSupplier used;
  private final Set<Place> taken = new LinkedHashSet<>();
  private long lastMove = System.nanoTime();

  /** A call's share. Close it once the reply has been written. */
  public final class Place implements AutoCloseable {
    private final long since = System.nanoTime();

    private Place() {}

    @Override
    public void close() {
      synchronized (CallThrottle.this) {
        taken.remove(this);
        lastMove = System.nanoTime();
        CallThrottle.this.notify();
      }
    }
  }

  public CallThrottle() {
    this(
        Runtime.getRuntime().maxMemory(),
        () -> Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
  }

  CallThrottle(long heap, LongSupplier used) {
    this.heap = heap;
    this.places = Math.max(2, heap / BYTES_A_CALL);
    this.used = used;
  }

  /** A cancelled call goes through, since it ends at once. */
  public synchronized Place enter(BooleanSupplier cancelled) {
    try {
      while (!hasRoom() && !cancelled.getAsBoolean()) {
        wait(50);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    var place = new Place();
    taken.add(place);
    lastMove = place.since;
    return place;
  }

  private boolean hasRoom() {
    if (taken.size() < places) {
      return true;
    }
    long now = System.nanoTime();
    if (now - lastMove > COLLECT_NANOS) {
      // While everyone waits, nothing else would tell garbage from what is in use.
      System.gc();
      lastMove = now;
    }
    return used.getAsLong() < heap / 2
        && taken.stream().filter(place -> now - place.since < LASTING_NANOS).count() < places;
  }
}
