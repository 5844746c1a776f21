package io.github.opcuamcp.recorder.internal.capture;

import io.github.opcuamcp.recorder.internal.plan.Plan;
import io.github.opcuamcp.recorder.internal.store.Catalog;
import io.github.opcuamcp.recorder.internal.store.Cause;
import io.github.opcuamcp.recorder.internal.store.Link;
import io.github.opcuamcp.recorder.internal.store.Presence;
import io.github.opcuamcp.recorder.internal.store.Recording;
import io.github.opcuamcp.recorder.internal.store.Trouble;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Records for as long as one connection to the store lasts: it takes the servers that are free, and
 * commits what they send.
 */
final class Writer implements AutoCloseable {
  private static final long BACKLOG_BYTES = 32_000_000;

  /**
   * What outlasts a connection.
   *
   * @param storeProblems this process's trouble with the store, which others are told too
   * @param pasts of the servers whose recording this process could not end in order
   */
  record Setup(
      String process,
      boolean unattended,
      Plan plan,
      List<String> servers,
      Function<String, Job.Subscriber> subscribers,
      HostClock clock,
      Supplier<List<String>> storeProblems,
      Map<String, ServerRecording.Past> pasts) {}

  /** How one server is doing. */
  record State(
      String server, boolean holds, int items, List<String> problems, Optional<Long> serverTime) {}

  private record Held(ServerRecording recording, Runnable release) {}

  private final Setup setup;
  private final Link link;
  private final Catalog catalog;
  private final Backlog backlog = new Backlog(BACKLOG_BYTES);
  private final Map<String, Held> held = new HashMap<>();
  private final Consumer<Backlog.Part> written;
  private boolean raised;
  private long beat;

  Writer(Setup setup, Link link, Consumer<Backlog.Part> written) {
    this.setup = setup;
    this.link = link;
    this.written = written;
    catalog = new Catalog(link);
    link.expireWhenIdle();
    beat = catalog.lastBeat(setup.process());
  }

  Backlog backlog() {
    return backlog;
  }

  List<State> step() {
    requireSameStore();
    flush();
    beat += setup.servers().isEmpty() ? 0 : 1;
    return setup.servers().stream().map(this::supervise).toList();
  }

  /**
   * A store that has been restored knows nothing of this process's latest word, nor of its series'
   * ids.
   */
  private void requireSameStore() {
    link.requireCurrent();
    if (catalog.lastBeat(setup.process()) != beat) {
      throw link.replaced();
    }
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
    HostClock.Reading clock = setup.clock().read();
    long now = clock.now();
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
    Held own = held.get(server);
    if (own != null && own.recording().isOutdated(clock)) {
      own.recording().end(Cause.CLOCK_STEP);
      flush();
      own = take(name, own.recording().past(Cause.CLOCK_STEP.key()), own.release());
    }
    if (wanted && own == null) {
      ServerRecording.Past past = setup.pasts().getOrDefault(server, ServerRecording.Past.UNKNOWN);
      own = link.tryHold(server).map(release -> take(name, past, release)).orElse(null);
      setup.pasts().remove(server);
    } else if (!wanted && own != null) {
      own.recording()
          .finish(recordings.isEmpty() && !listed ? Cause.RECORDING_ENDED : Cause.RECORDER_STOPPED);
      flush();
      setup.pasts().put(server, own.recording().past(Cause.CRASH.key()));
      held.remove(server);
      own.release().run();
      own = null;
    }
    Optional<ServerRecording> recording = Optional.ofNullable(own).map(Held::recording);
    recording.ifPresent(each -> each.supervise(catalog, recordings, now));
    List<String> problems = recording.map(each -> each.problems(now)).orElse(List.of());
    catalog.announce(
        server,
        new Presence(
            setup.process(),
            own != null,
            setup.unattended(),
            listed,
            Stream.concat(problems.stream(), setup.storeProblems().get().stream()).toList()),
        now,
        beat);
    // One that gives way, or has just found the server taken, has a moment in which nobody holds
    // it.
    return new State(
        name,
        own != null,
        recording.map(ServerRecording::items).orElse(0),
        own != null || beat <= 2 ? problems : Trouble.of(catalog, server, listed, now),
        recording.flatMap(each -> each.serverTime(now)));
  }

  private Held take(String name, ServerRecording.Past past, Runnable release) {
    String server = Plan.key(name);
    try {
      var taken =
          new Held(
              new ServerRecording(
                  link,
                  server,
                  setup.plan(),
                  past,
                  backlog,
                  setup.clock(),
                  setup.subscribers().apply(name)),
              release);
      held.put(server, taken);
      return taken;
    } catch (RuntimeException e) {
      release.run();
      throw e;
    }
  }

  /** Stores what is pending, and marks the end. */
  void finish() {
    held.values().forEach(each -> each.recording().finish(Cause.RECORDER_STOPPED));
    requireSameStore();
    flush();
    catalog.leave(setup.process());
  }

  /**
   * Remembers why the servers' data ends at the last commit, and gives the number of items that
   * have a gap from there.
   */
  int failed(String cause) {
    held.forEach((server, each) -> setup.pasts().put(server, each.recording().past(cause)));
    return held.values().stream().mapToInt(each -> each.recording().items()).sum();
  }

  @Override
  public void close() {
    held.values().forEach(each -> each.recording().end(Cause.STORE_FAILED));
    link.close();
    held.values().forEach(each -> each.release().run());
  }
}
