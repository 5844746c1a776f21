package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.internal.call.turn.Turns;
import java.util.concurrent.TimeUnit;

/**
 * How many items one request of a service may hold. A refusal lowers it. Since the cause may have
 * been a passing overload, it grows again, up to what the server announces.
 */
final class BatchLimit {
  private static final long REST_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** With this many requests still to go, trying a larger one is worth a refusal. */
  private static final int WORTH_A_TRY = 4;

  private final Turns turns = new Turns();
  private int announced;
  private int size;
  private long refusedAt;

  BatchLimit(int ceiling) {
    announced = ceiling;
    size = ceiling;
  }

  /** For a server that counts all open requests together. */
  Turns turns() {
    return turns;
  }

  synchronized void announce(long limit) {
    announced = (int) Math.min(announced, limit);
    size = Math.min(size, announced);
  }

  /** The size of the next request, with so many items left to send. */
  synchronized int next(int left, boolean mayGrow) {
    boolean grow =
        mayGrow
            && size < announced
            && (left > WORTH_A_TRY * size || System.nanoTime() - refusedAt > REST_NANOS);
    return Math.min(left, grow ? Math.min(announced, 2 * size) : size);
  }

  synchronized void accepted(int items) {
    size = Math.max(size, items);
  }

  synchronized void refused(int items) {
    size = items > size ? size : Math.max(1, items / 2);
    refusedAt = System.nanoTime();
  }

  /** Forgets the refusals, which turned out not to be about size. */
  synchronized void reset() {
    size = announced;
  }
}
