package io.github.opcuamcp.recorder.internal.capture;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.inject.spi.Message;
import io.github.opcuamcp.core.internal.ua.event.StandardField;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.signal.Events;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.core.subscription.Item;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.core.value.ValueCodec;
import io.github.opcuamcp.recorder.internal.store.Cause;
import io.github.opcuamcp.recorder.internal.store.EventRow;
import io.github.opcuamcp.recorder.internal.store.Facts;
import io.github.opcuamcp.recorder.internal.store.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** A notifier of a channel. After each ConditionRefresh it stores the conditions that stand. */
final class EventLine extends Line {
  /** A refresh sends every retained condition at once. */
  private static final int QUEUE = 20_000;

  /** Some servers mark a refresh's start and end on the Server object alone. */
  private static final long UNMARKED_REFRESH = 2 * Ticks.PER_SECOND;

  private static final long LONGEST_REFRESH = 20 * Ticks.PER_SECOND;

  private static final class Refresh {
    final long askedAt;
    final ArrayNode conditions = Json.array();
    boolean started;
    boolean ended;
    boolean lossy;

    Refresh(long askedAt) {
      this.askedAt = askedAt;
    }
  }

  private final List<EventRow> events = new ArrayList<>();
  private @Nullable Refresh refresh;
  private boolean stale = true;
  private volatile Optional<String> problem = Optional.empty();

  EventLine(Lookup.Described node, Track track) {
    super(node, track);
  }

  @Override
  Item item() {
    return new Item.Events(node.found().key().node(), unused -> EventRows.filter(), QUEUE);
  }

  @Override
  Facts facts() {
    return node.facts().with(grant, 0);
  }

  /** True if something has happened that only a refresh makes up for. */
  boolean isStale() {
    return stale;
  }

  boolean isRefreshing() {
    return refresh != null;
  }

  void refreshAsked(long now, StatusCode status) {
    stale = false;
    refresh = status.isGood() ? new Refresh(now) : null;
    if (refresh == null) {
      problem =
          Optional.of(
              "The standing alarms of "
                  + name()
                  + " are not known, only those that change: ConditionRefresh gives "
                  + Statuses.name(status)
                  + ".");
    }
  }

  void take(List<Variant> fields, ValueCodec codec, ServerClock clock, long received) {
    NodeId type = Events.get(fields, StandardField.EVENT_TYPE, NodeId.class);
    if (NodeIds.RefreshRequiredEventType.equals(type)) {
      stale = true;
    } else if (NodeIds.RefreshStartEventType.equals(type)
        || NodeIds.RefreshEndEventType.equals(type)) {
      if (refresh != null) {
        refresh.started = true;
        refresh.ended |= NodeIds.RefreshEndEventType.equals(type);
      }
    } else {
      EventRow event = EventRows.of(fields, codec, clock, received);
      events.add(event);
      if (refresh != null && Events.get(fields, StandardField.RETAIN, Boolean.class) != null) {
        refresh.conditions.add(Json.parse(event.fields()));
      }
    }
  }

  @Override
  void store(Backlog.Part part, Message message) {
    boolean full = isFull(events.size() + (refresh == null ? 0 : 2));
    events.forEach(event -> part.add(track, event));
    if (overflowed || full) {
      track.interrupt(
          part, message.before(), full ? Cause.POSSIBLE_OVERFLOW : Cause.QUEUE_OVERFLOW);
      // A refresh that overflows would do so again.
      if (refresh == null) {
        stale = true;
      } else {
        refresh.lossy = true;
      }
    }
    if (track.inGap()) {
      track.add(part, message.sent(), Row::listening);
    }
    Refresh open = refresh;
    if (open != null
        && (open.ended
            || message.received() - open.askedAt
                > (open.started && !open.lossy ? LONGEST_REFRESH : UNMARKED_REFRESH))) {
      boolean complete = !open.lossy && open.started == open.ended;
      track.add(part, message.sent(), time -> Row.standing(time, open.conditions, complete));
      problem =
          Optional.of(
                  "Not all standing alarms of "
                      + name()
                      + " are known: the server sent only "
                      + open.conditions.size()
                      + " of them. Its event queue holds "
                      + grant.queueSize()
                      + "; record notifiers further down.")
              .filter(unused -> !complete);
      refresh = null;
    }
    forget();
  }

  @Override
  void forget() {
    events.clear();
    overflowed = false;
  }

  @Override
  void interrupt(Backlog.Part part, long heard, Cause cause) {
    track.interrupt(part, heard, cause);
  }

  @Override
  Optional<String> problem() {
    return problem;
  }
}
