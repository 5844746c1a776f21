package io.github.opcuamcp.testkit;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Waits for something that another thread or process does. */
public final class Eventually {
  private Eventually() {}

  /** Repeats an assertion until it holds, for at most 30 seconds. */
  public static void holds(Runnable assertion) {
    within(Duration.ofSeconds(30), assertion);
  }

  public static void within(Duration patience, Runnable assertion) {
    long end = System.nanoTime() + patience.toNanos();
    while (true) {
      try {
        assertion.run();
        return;
      } catch (AssertionError e) {
        if (System.nanoTime() - end > 0) {
          throw e;
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
      }
    }
  }
}
