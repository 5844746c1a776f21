package io.github.opcuamcp.core.internal.call.turn;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class PaceTest {
  private static final long HEAP = 48L << 20;

  private final AtomicLong used = new AtomicLong(HEAP);
  private final CallThrottle pace = new CallThrottle(HEAP, used::get);
  private final CallThrottle.Place first = pace.enter(() -> false);

  /** A third call, which has by now been turned away several times. */
  private CompletableFuture<CallThrottle.Place> waiting() throws InterruptedException {
    var unused = pace.enter(() -> false);
    var looks = new AtomicInteger();
    var third = CompletableFuture.supplyAsync(() -> pace.enter(() -> looks.incrementAndGet() < 0));
    while (looks.get() < 6 && !third.isDone()) {
      Thread.sleep(10);
    }
    assertThat(third).isNotDone();
    return third;
  }

  @Test
  void inAFullHeapACallWaitsForAPlace() throws InterruptedException {
    CompletableFuture<CallThrottle.Place> third = waiting();
    first.close();
    assertThat(third.join()).isNotNull();
  }

  @Test
  void callsThatOnlyWaitHoldUpNobodyOnceTheHeapHasRoom() throws InterruptedException {
    CompletableFuture<CallThrottle.Place> third = waiting();
    used.set(0);
    assertThat(third.join()).isNotNull();
  }
}
