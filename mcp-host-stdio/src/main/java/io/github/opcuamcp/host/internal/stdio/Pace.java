package io.github.opcuamcp.host.internal.stdio;

import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Lets only so many calls work at once as the heap has room for, since the size of a reply is not
 * known beforehand. A call that waits for a server needs little, so while the heap is half empty
 * further calls are let in one by one, and a stalled server does not hold up the others.
 */
final class Pace {
  /** A reply of the default budget, as decoded values, as a tree and as text. */
  private static final long BYTES_A_CALL = 24L << 20;

  private static final long STEP_MILLIS = 20;

  private final long heap;
  private int working;
  private long lastEntry = System.nanoTime();

  Pace(long heap) {
    this.heap = heap;
  }

  /** Must be followed by {@link #leave}. A cancelled call goes through, since it ends at once. */
  synchronized void await(BooleanSupplier cancelled) {
    try {
      while (working >= Math.max(2, heap / BYTES_A_CALL)
          && !cancelled.getAsBoolean()
          && !mayAddOne()) {
        wait(STEP_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    working++;
    lastEntry = System.nanoTime();
  }

  private boolean mayAddOne() {
    Runtime runtime = Runtime.getRuntime();
    return System.nanoTime() - lastEntry > TimeUnit.MILLISECONDS.toNanos(STEP_MILLIS)
        && runtime.totalMemory() - runtime.freeMemory() < heap / 2;
  }

  synchronized void leave() {
    working--;
    notify();
  }
}
