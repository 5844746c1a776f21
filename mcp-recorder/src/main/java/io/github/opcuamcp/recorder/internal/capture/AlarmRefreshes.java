package io.github.opcuamcp.recorder.internal.capture;

import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.signal.Ticks;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;

/** Asks a server, whenever that is due, which alarms stand on one subscription's notifiers. */
final class AlarmRefreshes {
  /** Between two refreshes: at least, after one that did not give every alarm, and at most. */
  private static final long LEAST_PAUSE = 5 * Ticks.PER_SECOND;

  private static final long RETRY_PAUSE = 600 * Ticks.PER_SECOND;
  private static final long LONGEST_PAUSE = Ticks.PER_DAY;

  private final List<EventLine> notifiers;
  private final Optional<UInteger> subscription;
  private long refreshedAt = Ticks.NONE;

  AlarmRefreshes(Collection<Line> lines, Optional<UInteger> subscription) {
    this.subscription = subscription;
    notifiers =
        lines.stream().filter(EventLine.class::isInstance).map(EventLine.class::cast).toList();
  }

  List<EventLine> notifiers() {
    return notifiers;
  }

  void askIfDue(UaSession session, HostClock clock, long now) {
    if (notifiers.isEmpty()
        || subscription.isEmpty()
        || notifiers.stream().anyMatch(EventLine::isRefreshing)) {
      return;
    }
    long pause =
        notifiers.stream().anyMatch(EventLine::isStale)
            ? LEAST_PAUSE
            : notifiers.stream().anyMatch(line -> line.problem().isPresent())
                ? RETRY_PAUSE
                : LONGEST_PAUSE;
    if (now - refreshedAt >= pause) {
      refreshedAt = now;
      StatusCode status =
          EventRows.refresh(session.detached(Duration.ofSeconds(3)), subscription.get());
      // Some servers run one refresh at a time, whoever asks.
      if (status.value() != StatusCodes.Bad_RefreshInProgress) {
        long asked = clock.now();
        notifiers.forEach(line -> line.refreshAsked(asked, status));
      }
    }
  }
}
