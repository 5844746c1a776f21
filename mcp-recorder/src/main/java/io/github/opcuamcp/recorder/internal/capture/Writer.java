package io.github.opcuamcp.recorder.internal.capture;

import static java.util.Objects.requireNonNull;

import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.subscription.Subscriptions;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.recorder.internal.plan.Plan;
import io.github.opcuamcp.recorder.internal.store.Catalog;
import io.github.opcuamcp.recorder.internal.store.Cause;
import io.github.opcuamcp.recorder.internal.store.Link;
import io.github.opcuamcp.recorder.internal.store.Presence;
import io.github.opcuamcp.recorder.internal.store.Recording;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Records for as long as one connection to the store lasts: it takes the servers that are free, and
 * commits what they send.
 */
final class Writer implements AutoCloseable {
  private static final long BACKLOG_BYTES = 32_000_000;

  /** What outlasts a connection. */
  record Setup(
      String process,
      boolean unattended,
      Plan plan,
      List<String> servers,
      Subscriptions subscriptions,
      Clock clock) {}

  /** How one server is doing. */
  record State(String server, boolean holds, int items, List<String> problems) {}

  private record Held(Tenure tenure, Runnable release) {}

  private final Setup setup;
  private final Link link;
  private final Catalog catalog;
  private final Backlog backlog = new Backlog(BACKLOG_BYTES);
  private final Map<String, Held> held = new HashMap<>();
  private final Map<String, String> unmarked;
  private final Consumer<Backlog.Part> written;
  private boolean raised;

  /** {@code unmarked} has the cause of each server's gap that this process could not write. */
  Writer(Setup setup, Link link, Map<String, String> unmarked, Consumer<Backlog.Part> written) {
    this.setup = setup;
    this.link = link;
    this.unmarked = unmarked;
    this.written = written;
    catalog = new Catalog(link);
  }

  Backlog backlog() {
    return backlog;
  }

  List<State> step() {
    flush();
    return setup.servers().stream().map(this::supervise).toList();
  }

  private void flush() {
    written.accept(backlog.flush(link));
  }

  /**
   * A chat's host that stepped in while the service restarted has the list of its own start, and
   * must not keep out the new one. A holder that is present may be dead, so only one that waits
   * counts.
   */
  private boolean yieldsToService(String server, long now) {
    return !setup.unattended()
        && catalog.present(server, now).stream()
            .anyMatch(other -> other.unattended() && other.listed() && !other.holds());
  }

  /** A process without a list gives way to one that has a list. */
  private State supervise(String name) {
    String server = Plan.key(name);
    long now = Ticks.of(setup.clock().instant());
    boolean listed = !setup.plan().targetsOf(server).isEmpty();
    List<Recording> recordings = catalog.recordings(server, now);
    boolean wanted =
        listed
            ? !yieldsToService(server, now)
            : (!recordings.isEmpty()
                && catalog.present(server, now).stream().noneMatch(Presence::listed));
    // Also while it waits, or the holder would go on deleting what these settings keep.
    if (wanted && !raised) {
      catalog.raise(setup.plan().limits());
      raised = true;
    }
    if (wanted && !held.containsKey(server)) {
      link.tryHold(server).ifPresent(release -> take(name, release));
      unmarked.remove(server);
    } else if (!wanted && held.containsKey(server)) {
      requireNonNull(held.get(server))
          .tenure()
          .end(recordings.isEmpty() && !listed ? Cause.RECORDING_ENDED : Cause.RECORDER_STOPPED);
      flush();
      requireNonNull(held.remove(server)).release().run();
    }
    Optional<Tenure> tenure = Optional.ofNullable(held.get(server)).map(Held::tenure);
    tenure.ifPresent(own -> own.supervise(catalog, recordings, now));
    List<String> problems = tenure.map(Tenure::problems).orElse(List.of());
    catalog.announce(
        server,
        new Presence(setup.process(), tenure.isPresent(), setup.unattended(), listed, problems),
        now);
    return new State(name, tenure.isPresent(), tenure.map(Tenure::items).orElse(0), problems);
  }

  private void take(String name, Runnable release) {
    String server = Plan.key(name);
    try {
      held.put(
          server,
          new Held(
              new Tenure(
                  link,
                  server,
                  setup.plan(),
                  unmarked.getOrDefault(server, Cause.CRASH.key()),
                  backlog,
                  setup.clock(),
                  channel ->
                      setup.subscriptions().open(name, Caller.LOCAL, channel::items, channel)),
              release));
    } catch (RuntimeException e) {
      release.run();
      throw e;
    }
  }

  /** Stores what is pending, and marks the end. */
  void finish() {
    held.values().forEach(each -> each.tenure().end(Cause.RECORDER_STOPPED));
    flush();
    catalog.leave(setup.process());
  }

  /** Remembers why the servers' data ends at the last commit. */
  void failed(String cause) {
    held.keySet().forEach(server -> unmarked.put(server, cause));
  }

  @Override
  public void close() {
    held.values().forEach(each -> each.tenure().end(Cause.STORE_FAILED));
    link.close();
    held.values().forEach(each -> each.release().run());
  }
}
