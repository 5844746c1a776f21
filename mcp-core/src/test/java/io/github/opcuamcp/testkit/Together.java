package io.github.opcuamcp.testkit;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Overlapping calls, each on a thread of its own. */
public final class Together {
  private Together() {}

  public static <T> CompletableFuture<T> start(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }

  /** Starts them all, and gives their results. */
  public static <T> List<T> run(int count, Supplier<T> work) {
    return Stream.generate(() -> start(work)).limit(count).toList().stream()
        .map(CompletableFuture::join)
        .toList();
  }
}
