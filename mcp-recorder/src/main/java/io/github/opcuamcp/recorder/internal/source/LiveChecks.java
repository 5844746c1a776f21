package io.github.opcuamcp.recorder.internal.source;

import com.google.common.collect.MapMaker;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.signal.Gap;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.core.subscription.ReadBack;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.recorder.internal.plan.Plan;
import io.github.opcuamcp.recorder.internal.store.Cause;
import io.github.opcuamcp.recorder.internal.store.Row;
import io.github.opcuamcp.recorder.internal.store.Rows;
import io.github.opcuamcp.recorder.internal.store.Segment;
import io.github.opcuamcp.recorder.internal.store.Store;
import io.github.opcuamcp.recorder.internal.store.Values;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/**
 * What a reader asks the server where the store alone cannot know. A server that is off is asked
 * once in a call.
 */
final class LiveChecks {
  private static final Duration ASKING = Duration.ofSeconds(3);
  private static final Duration COMMITTED = Duration.ofSeconds(1);

  private final Store store;
  private final Servers servers;

  // Weak keys compare by identity.
  private final Map<ToolCall, Set<String>> unreachable = new MapMaker().weakKeys().makeMap();
  private final Set<ToolCall> waited =
      Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

  LiveChecks(Store store, Servers servers) {
    this.store = store;
    this.servers = servers;
  }

  /** Empty if the server cannot be asked. A recording must be readable while it is off. */
  <T> Optional<T> ask(String server, ToolCall call, Function<UaSession, T> question) {
    Set<String> off = unreachable.computeIfAbsent(call, unused -> ConcurrentHashMap.newKeySet());
    try {
      return off.contains(server)
          ? Optional.empty()
          : Optional.of(question.apply(servers.borrow(server, call.detached(ASKING))));
    } catch (ToolException e) {
      if (e.is(ErrorKind.INVALID_ARGUMENT)) {
        throw e;
      }
      off.add(server);
      return Optional.empty();
    }
  }

  /**
   * The gap after a segment's last proof. For a quiet variable that is being recorded, a read makes
   * up the proof.
   */
  Optional<Gap> tail(String server, Segment segment, long now, ToolCall call) {
    if (!segment.isLive(now)) {
      return store
          .read(link -> new Rows(link).unmarked(Plan.key(server), segment, now))
          .flatMap(gap -> gap);
    }
    if (segment.heardUntil() - segment.knownUntil()
        <= ReadBack.QUIET.toMillis() * Ticks.PER_MILLI) {
      return Optional.empty();
    }
    Optional<Boolean> same =
        store
            .read(link -> new Rows(link).at(segment.id(), segment.last()))
            .flatMap(row -> row)
            .flatMap(held -> ask(server, call, session -> isUnchanged(session, segment, held)));
    return same.orElse(false) || (same.isPresent() && hasReported(segment, call))
        ? Optional.empty()
        : Optional.of(new Gap(segment.knownUntil(), Long.MAX_VALUE, Cause.UNCONFIRMED.key()));
  }

  private static boolean isUnchanged(UaSession session, Segment segment, Row held) {
    return session
        .find(segment.key().node())
        .map(node -> session.read(List.of(Requests.value(node))).get(0))
        .filter(
            read ->
                held.restates(
                    Values.pack(read, session::values, Optional.empty())
                        .at(held.time(), held.time()),
                    segment.facts().deadband()))
        .isPresent();
  }

  /**
   * The change may be on its way to the store, which shows that the item works. A call waits for
   * that once.
   */
  private boolean hasReported(Segment segment, ToolCall call) {
    long end = System.nanoTime() + (waited.add(call) ? COMMITTED.toNanos() : 0);
    while (true) {
      List<Row> next =
          store
              .read(
                  link ->
                      new Rows(link)
                          .samples(segment.id(), segment.last() + 1, Long.MAX_VALUE, false, 1))
              .orElse(List.of());
      if (!next.isEmpty() || System.nanoTime() - end >= 0) {
        return !next.isEmpty()
            && !next.get(0).isGap()
            && next.get(0).time() >= segment.heardUntil();
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
    }
  }
}
