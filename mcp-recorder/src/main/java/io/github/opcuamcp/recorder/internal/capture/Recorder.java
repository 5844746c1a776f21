package io.github.opcuamcp.recorder.internal.capture;

import static java.util.stream.Collectors.toMap;

import com.google.common.util.concurrent.Uninterruptibles;
import io.github.opcuamcp.core.approval.ApprovalRequest;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.lifetime.BackgroundService;
import io.github.opcuamcp.core.internal.platform.subscription.Subscriptions;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.recorder.internal.plan.Plan;
import io.github.opcuamcp.recorder.internal.store.Cause;
import io.github.opcuamcp.recorder.internal.store.Link;
import io.github.opcuamcp.recorder.internal.store.Retention;
import io.github.opcuamcp.recorder.internal.store.Store;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * The background service: one thread that writes, and one that applies the store's limits. Both
 * outlive any failure of the store.
 */
public final class Recorder implements BackgroundService {
  private static final Duration COMMIT = Duration.ofMillis(500);
  private static final Duration RETRY = Duration.ofSeconds(2);
  private static final Duration RETENTION = Duration.ofSeconds(5);
  private static final Duration CLOSING = Duration.ofSeconds(10);
  private static final double SLOW_SECONDS = 5;

  private final String process = UUID.randomUUID().toString();
  private final Plan plan;
  private final Store store;
  private final Sessions sessions;
  private final Subscriptions subscriptions;
  private final Clock clock;
  private final CountDownLatch stop = new CountDownLatch(1);
  private final Thread writing = new Thread(this::write, "opcua-mcp-recorder");
  private final Thread deleting = new Thread(this::delete, "opcua-mcp-retention");
  private final AtomicLong values = new AtomicLong();
  private final AtomicLong gaps = new AtomicLong();

  private volatile boolean unattended;
  private volatile List<Writer.State> states = List.of();
  private volatile Optional<Backlog> backlog = Optional.empty();
  private volatile Optional<String> writeFailure = Optional.empty();
  private volatile Optional<String> limitFailure = Optional.empty();

  @Inject
  Recorder(Plan plan, Store store, Sessions sessions, Subscriptions subscriptions, Clock clock) {
    this.plan = plan;
    this.store = store;
    this.sessions = sessions;
    this.subscriptions = subscriptions;
    this.clock = clock;
    for (String server : plan.targets().keySet()) {
      if (!sessions.isReserved(server)) {
        throw new IllegalArgumentException(
            "The recorder's settings name the server "
                + server
                + ", which is neither configured nor lent.");
      }
    }
  }

  /** How this process is known in the store. */
  public String process() {
    return process;
  }

  public boolean isRunning() {
    return writing.isAlive();
  }

  @Override
  public void unattended() {
    unattended = true;
  }

  @Override
  public void start() {
    for (Thread thread : List.of(writing, deleting)) {
      thread.setDaemon(true);
      thread.start();
    }
  }

  private boolean stopsWithin(Duration wait) {
    return Uninterruptibles.awaitUninterruptibly(stop, wait);
  }

  private void write() {
    List<String> servers =
        Stream.concat(sessions.names(Caller.LOCAL).stream(), plan.targets().keySet().stream())
            .filter(sessions::isReserved)
            .collect(toMap(Plan::key, name -> name, (first, again) -> first, LinkedHashMap::new))
            .values()
            .stream()
            .toList();
    var setup = new Writer.Setup(process, unattended, plan, servers, subscriptions, clock);
    Map<String, String> unmarked = new HashMap<>();
    do {
      try (var writer = new Writer(setup, store.open(), unmarked, this::count)) {
        write(writer);
      } catch (RuntimeException | LinkageError e) {
        writeFailure = report(writeFailure, "Nothing is recorded now. ", e);
      }
      states =
          servers.stream().map(server -> new Writer.State(server, false, 0, List.of())).toList();
      backlog = Optional.empty();
    } while (!stopsWithin(RETRY));
  }

  private void write(Writer writer) {
    backlog = Optional.of(writer.backlog());
    try {
      long began;
      do {
        began = System.nanoTime();
        states = writer.step();
        writeFailure = Optional.empty();
      } while (!stopsWithin(COMMIT.minusNanos(System.nanoTime() - began)));
      writer.finish();
    } catch (RuntimeException e) {
      writer.failed(
          e instanceof ToolException known
              ? known.details().path(Link.CAUSE).asText(Cause.STORE_FAILED.key())
              : Cause.STORE_FAILED.key());
      throw e;
    }
  }

  private void count(Backlog.Part part) {
    values.addAndGet(part.values());
    gaps.addAndGet(part.gaps());
  }

  private void delete() {
    while (!stopsWithin(RETENTION)) {
      // A full disk ends the recording, and a lowered limit must then still make room.
      boolean wouldRecord =
          values.get() > 0 || !plan.targets().values().stream().allMatch(List::isEmpty);
      if (states.stream().noneMatch(Writer.State::holds)
          && !(writeFailure.isPresent() && wouldRecord)) {
        limitFailure = Optional.empty();
        continue;
      }
      try (Link link = store.open()) {
        boolean fits = new Retention(link).apply(Ticks.of(clock.instant()));
        limitFailure =
            fits
                ? Optional.empty()
                : Optional.of(
                    "The store exceeds maxBytes even without its older data. Raise maxBytes, or record less.");
      } catch (RuntimeException e) {
        if (stop.getCount() > 0 && writeFailure.isEmpty()) {
          limitFailure = report(limitFailure, "Old data cannot be deleted now. ", e);
        }
      }
    }
  }

  private static Optional<String> report(Optional<String> before, String effect, Throwable cause) {
    String text =
        effect
            + (cause instanceof ToolException known
                ? text(known)
                : "The recorder failed unexpectedly: " + cause);
    if (!before.equals(Optional.of(text))) {
      LoggerFactory.getLogger(Recorder.class)
          .warn("{}", ApprovalRequest.visible(text), cause instanceof ToolException ? null : cause);
    }
    return Optional.of(text);
  }

  /** A failure with its next step. */
  public static String text(ToolException failure) {
    return failure.getMessage() + failure.hint().map(hint -> " " + hint).orElse("");
  }

  private double lagSeconds() {
    return backlog.map(Backlog::lagSeconds).orElse(0.0);
  }

  /** Those that concern no single server. */
  public List<String> storeProblems() {
    return Stream.of(
            writeFailure,
            limitFailure,
            Optional.of(
                    "The store is slow. Once the queue is full, values are lost and a gap is marked. Check its disk, and what else writes to it.")
                .filter(unused -> lagSeconds() > SLOW_SECONDS))
        .flatMap(Optional::stream)
        .toList();
  }

  @Override
  public Health health() {
    List<String> problems = new ArrayList<>(storeProblems());
    List<Gauge> gauges =
        new ArrayList<>(
            List.of(
                new Gauge(
                    "recorder_lag_seconds",
                    "Age of the oldest data that is not stored yet",
                    Optional.empty(),
                    lagSeconds()),
                new Gauge(
                    "recorder_values_total",
                    "Values and events that this process has stored",
                    Optional.empty(),
                    (double) values.get()),
                new Gauge(
                    "recorder_gaps_total",
                    "Gaps that this process has marked, one for each variable",
                    Optional.empty(),
                    (double) gaps.get())));
    for (Writer.State state : states) {
      state.problems().forEach(problem -> problems.add(state.server() + ": " + problem));
      gauges.add(
          new Gauge(
              "recorder_items",
              "Variables and notifiers that this process records",
              Optional.of(state.server()),
              state.items()));
    }
    return new Health(problems, gauges);
  }

  @Override
  public void close() {
    stop.countDown();
    deleting.interrupt();
    Uninterruptibles.joinUninterruptibly(writing, CLOSING);
    Uninterruptibles.joinUninterruptibly(deleting, CLOSING);
  }
}
