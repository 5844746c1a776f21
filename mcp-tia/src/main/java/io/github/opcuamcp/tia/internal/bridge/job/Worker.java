package io.github.opcuamcp.tia.internal.bridge.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.Permit;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.tia.TiaSettings;
import io.github.opcuamcp.tia.internal.bridge.Bridge;
import io.github.opcuamcp.tia.internal.bridge.Link;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Gives the bridge to one call at a time, as it has a single worker itself (Gd1). Short calls take
 * turns; while a job runs, they are told so at once.
 */
public final class Worker implements AutoCloseable {
  private static final Duration KEPT_FOR = Duration.ofHours(1);
  private static final int MOST_KEPT = 100;
  // Each request has its own limit; this one only ends a job of very many requests.
  private static final Duration LONGEST_JOB = Duration.ofHours(24);

  private record Finished(Job job, Instant at) {}

  private final Bridge bridge;
  private final TiaSettings settings;
  private final Clock clock;
  private final Deque<Finished> finished = new ArrayDeque<>();
  private @Nullable Job running;
  private boolean taken;

  @Inject
  Worker(Bridge bridge, TiaSettings settings, Clock clock) {
    this.bridge = bridge;
    this.settings = settings;
    this.clock = clock;
  }

  /** Runs short work on this thread. */
  public <T> T now(ToolCall call, Function<Link, T> work) {
    take(call);
    try {
      return work.apply(new Link(bridge, call, doing -> {}));
    } finally {
      release();
    }
  }

  /** Throws {@code busy} while a job runs. */
  public synchronized void requireIdle(Caller caller) {
    if (running != null) {
      throw running.busy(caller);
    }
  }

  /** The {@code running} answer if this very job runs; {@code busy} if another does. */
  public synchronized Optional<ObjectNode> alreadyRunning(String tool, String key, Caller caller) {
    if (running != null && running.isSameAs(new Job(caller, tool, key))) {
      return Optional.of(running.running());
    }
    requireIdle(caller);
    return Optional.empty();
  }

  /**
   * Starts a job and waits for it until the soft deadline. The outcome is reported when it ends.
   */
  ObjectNode job(
      String tool,
      String key,
      ToolCall call,
      Permit.Outcome outcome,
      Function<Link, ObjectNode> work) {
    var job = new Job(call.caller(), tool, key);
    Optional<ObjectNode> twin;
    synchronized (this) {
      twin = alreadyRunning(tool, key, call.caller());
      if (twin.isEmpty()) {
        var link = new Link(bridge, call.detached(LONGEST_JOB), job::report);
        var thread = new Thread(() -> run(job, link, outcome, work), "tia-job");
        thread.setDaemon(true);
        thread.start();
        running = job;
      }
    }
    if (twin.isPresent()) {
      outcome.failed(
          new ToolException(
              ErrorKind.BUSY, "The same job was running already, so nothing more was sent."));
      return twin.get();
    }
    return job.await(settings.softDeadline(), 0, call);
  }

  private void run(Job job, Link link, Permit.Outcome outcome, Function<Link, ObjectNode> work) {
    Runnable publish;
    try {
      awaitShortCall();
      ObjectNode result = work.apply(link);
      Changes.record(outcome, result);
      publish = () -> job.result().complete(result);
    } catch (InterruptedException | RuntimeException | Error e) {
      ToolException failure = e instanceof ToolException known ? known : unexpected(e);
      outcome.failed(failure);
      publish = () -> job.result().completeExceptionally(failure);
    }
    // In one step, so that whoever has the result never finds the bridge still busy with it.
    synchronized (this) {
      finished.addLast(new Finished(job, clock.instant()));
      forgetOld();
      running = null;
      publish.run();
      notifyAll();
    }
  }

  private static ToolException unexpected(Throwable failure) {
    LoggerFactory.getLogger(Worker.class).error("A job failed", failure);
    return new ToolException(
            ErrorKind.OUTCOME_UNKNOWN,
            "The job failed unexpectedly (" + failure.getClass().getSimpleName() + ").")
        .withHint("Read the target before you repeat the call. The host's log has the details.");
  }

  synchronized Job find(String id, Caller caller) {
    forgetOld();
    return Stream.concat(Stream.ofNullable(running), finished.stream().map(Finished::job))
        .filter(job -> job.id().equals(id) && job.belongsTo(caller))
        .findFirst()
        .orElseThrow(
            () ->
                new ToolException("unknown_job", "There is no job " + Json.excerpt(id) + ".")
                    .withHint(
                        "The last "
                            + MOST_KEPT
                            + " results are kept for an hour, and only by the process that ran them. Read the project to see what was done."));
  }

  private void forgetOld() {
    Instant oldest = clock.instant().minus(KEPT_FOR);
    while (!finished.isEmpty()
        && (finished.size() > MOST_KEPT || finished.getFirst().at().isBefore(oldest))) {
      finished.removeFirst();
    }
  }

  private synchronized void awaitShortCall() throws InterruptedException {
    notifyAll(); // Calls that wait for their turn now answer busy.
    while (taken) {
      wait();
    }
  }

  private synchronized void take(ToolCall call) {
    long end = System.nanoTime() + settings.timeout().toNanos();
    requireIdle(call.caller());
    while (taken) {
      call.checkpoint();
      if (end - System.nanoTime() <= 0) {
        throw new ToolException(
                ErrorKind.BUSY, "The bridge is still working on an earlier call. Nothing was sent.")
            .withHint("Wait for that call's answer, and make one call at a time.");
      }
      try {
        wait(100);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new ToolException(ErrorKind.CANCELLED, "The call was cancelled.");
      }
      requireIdle(call.caller());
    }
    taken = true;
  }

  private synchronized void release() {
    taken = false;
    notifyAll();
  }

  /** Hangs up on a running job, and gives it a moment to put its outcome into the audit log. */
  @Override
  public void close() {
    bridge.close();
    Job last;
    synchronized (this) {
      last = running;
    }
    try {
      if (last != null) {
        last.result().get(2, TimeUnit.SECONDS);
      }
    } catch (ExecutionException | TimeoutException e) {
      LoggerFactory.getLogger(Worker.class)
          .warn("The host stopped during a job, which the bridge may still finish");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
