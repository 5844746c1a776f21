package io.github.opcuamcp.core.observe;

import static java.util.Objects.requireNonNull;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.observe.PrivateSubscription.Notice;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.sdk.client.subscriptions.OpcUaMonitoredItem;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/**
 * Watches a server for a bounded time, which includes setting up. Each method uses a subscription
 * of its own and deletes it however the call ends. A failed setup or a lost connection is an error,
 * never an empty window.
 *
 * @param clock can end the window early; a clock that stands still does not prolong it
 */
public record ObservationWindow(UaSession session, ToolCall call, Clock clock, Duration length) {
  private static final int VALUE_QUEUE = 100;

  /** Events that are not asked for share the queue, so it is longer than a small limit needs. */
  private static final int EVENT_QUEUE_MARGIN = 102;

  /**
   * What {@link #values} saw.
   *
   * @param initialValues empty unless the initial values alone would fill the limit. They are then
   *     kept here, uncounted, and not among the changes
   * @param refused the variables that the server would not watch
   */
  public record Values(
      Observation<ObservedValue> changes,
      List<ObservedValue> initialValues,
      Map<NodeId, StatusCode> refused) {}

  /**
   * What {@link #conditions} saw.
   *
   * @param refreshCompleted true if the list is whole: the server marked its start and end, and
   *     nothing was dropped
   */
  public record Conditions(Observation<ObservedEvent> retained, boolean refreshCompleted) {}

  /**
   * Watches variables until the limit or the window's end.
   *
   * @param allRequired true to fail if the server refuses any variable, not only if it refuses all
   */
  public Values values(Collection<NodeId> variables, int limit, boolean allRequired) {
    Set<NodeId> awaited = new LinkedHashSet<>(variables);
    try (var subscription = new PrivateSubscription(session, call, clock)) {
      BooleanSupplier over = startTiming();
      Map<NodeId, StatusCode> refused =
          setUp(subscription, awaited.stream().map(ObservationWindow::valueItem).toList(), over);
      if (!refused.isEmpty() && (allRequired || refused.size() == awaited.size())) {
        NodeId first = awaited.stream().filter(refused::containsKey).findFirst().orElseThrow();
        throw Statuses.failure(
            "Watching " + NodeAddress.of(first), requireNonNull(refused.get(first)));
      }
      awaited.removeAll(refused.keySet());
      boolean apart = awaited.size() > 1 && awaited.size() >= limit;
      // Room is kept for the initial values, so that a fast variable cannot crowd out a slow one.
      var changes = new Collected<ObservedValue>(apart ? limit : limit - awaited.size());
      List<ObservedValue> initial = new ArrayList<>();
      collect(
          subscription,
          over,
          () -> changes.isFull() && awaited.isEmpty(),
          notice -> {
            NodeId node = notice.item().getReadValueId().getNodeId();
            var value =
                new ObservedValue(
                    node, notice.value().orElseThrow(), awaited.remove(node), notice.arrival());
            if (value.value().statusCode().isOverflowSet()) {
              changes.countGap();
            }
            if (value.initial()) {
              initial.add(value);
            } else {
              changes.add(value);
            }
          });
      Observation<ObservedValue> later = changes.finish(subscription.lostMessages());
      return apart
          ? new Values(later, initial, refused)
          : new Values(
              new Observation<>(
                  Stream.concat(initial.stream(), later.items().stream()).toList(),
                  later.limitReached(),
                  later.dropped()),
              List.of(),
              refused);
    }
  }

  /**
   * Collects a notifier's events until the limit or the window's end.
   *
   * @param type if present, only events of this type and its subtypes are asked for
   * @param wanted has the last word on each event. It runs on the calling thread
   */
  public Observation<ObservedEvent> events(
      NodeId notifier,
      List<EventField> fields,
      Optional<NodeId> type,
      int limit,
      Predicate<ObservedEvent> wanted) {
    List<EventField> selected = withFields(fields, EventField.EVENT_TYPE);
    try (var subscription = new PrivateSubscription(session, call, clock)) {
      BooleanSupplier over = startTiming();
      subscribe(subscription, notifier, selected, type, limit, over);
      var events = new Collected<ObservedEvent>(limit);
      collect(
          subscription,
          over,
          events::isFull,
          notice -> {
            ObservedEvent event = event(selected, notice);
            if (event.type().equals(NodeIds.EventQueueOverflowEventType)) {
              events.countGap();
            } else if (!Refresh.isMarker(event) && wanted.test(event)) {
              events.add(event);
            }
          });
      return events.finish(subscription.lostMessages());
    }
  }

  /** Lists a notifier's retained conditions with ConditionRefresh, and ends as soon as it has. */
  public Conditions conditions(NodeId notifier, List<EventField> fields, int limit) {
    List<EventField> selected =
        withFields(
            fields,
            EventField.EVENT_TYPE,
            EventField.CONDITION_ID,
            EventField.BRANCH_ID,
            EventField.RETAIN);
    try (var subscription = new PrivateSubscription(session, call, clock)) {
      BooleanSupplier over = startTiming();
      subscribe(subscription, notifier, selected, Optional.empty(), limit, over);
      Refresh.request(session, subscription.id());
      var refresh = new Refresh();
      collect(
          subscription, over, refresh::hasEnded, notice -> refresh.accept(event(selected, notice)));
      if (!refresh.hasEnded()) {
        throw tooShort("the server had finished its ConditionRefresh");
      }
      return refresh.finish(limit, subscription.lostMessages());
    }
  }

  private BooleanSupplier startTiming() {
    Instant end = clock.instant().plus(length);
    long start = System.nanoTime();
    return () -> !clock.instant().isBefore(end) || System.nanoTime() - start >= length.toNanos();
  }

  private void subscribe(
      PrivateSubscription subscription,
      NodeId notifier,
      List<EventField> fields,
      Optional<NodeId> type,
      int limit,
      BooleanSupplier over) {
    OpcUaMonitoredItem item =
        OpcUaMonitoredItem.newEventItem(notifier, EventFilters.of(fields, type));
    item.setQueueSize(uint(limit + EVENT_QUEUE_MARGIN));
    item.setDiscardOldest(false);
    StatusCode refusal = setUp(subscription, List.of(item), over).get(notifier);
    if (refusal != null) {
      throw Statuses.failure("Subscribing to the events of " + NodeAddress.of(notifier), refusal)
          .withHint(
              "The node must be an object whose EventNotifier allows subscribing; ReadNode shows that.");
    }
  }

  private Map<NodeId, StatusCode> setUp(
      PrivateSubscription subscription, List<OpcUaMonitoredItem> items, BooleanSupplier over) {
    call.checkpoint();
    Future<Map<NodeId, StatusCode>> created = subscription.create(items);
    while (!created.isDone()) {
      subscription.requireAlive();
      if (over.getAsBoolean()) {
        throw tooShort("the subscription was ready");
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
    }
    try {
      return call.await(created);
    } catch (ExecutionException e) {
      subscription.requireAlive();
      throw session.failure("CreateSubscription or CreateMonitoredItems", e);
    }
  }

  private void collect(
      PrivateSubscription subscription,
      BooleanSupplier over,
      BooleanSupplier done,
      Consumer<Notice> sink) {
    long start = System.nanoTime();
    // Silence counts as a quiet window only from a server that has been heard to publish.
    while (!done.getAsBoolean() && !(over.getAsBoolean() && subscription.wasHeard())) {
      subscription.poll().forEach(sink);
      call.progress(
          (double) TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start),
          (double) length.toSeconds(),
          "Watching");
    }
    for (int left = subscription.backlog(); left > 0 && !done.getAsBoolean(); left--) {
      subscription.poll().forEach(sink);
    }
  }

  private ToolException tooShort(String before) {
    return new ToolException(
            ErrorKind.TIMEOUT,
            "The window of " + length.toSeconds() + " s ended before " + before + ".")
        .withStatusCode("BadTimeout")
        .withHint("Give it more time with durationSeconds.");
  }

  private static OpcUaMonitoredItem valueItem(NodeId variable) {
    OpcUaMonitoredItem item = OpcUaMonitoredItem.newDataItem(variable);
    item.setSamplingInterval(100);
    item.setQueueSize(uint(VALUE_QUEUE));
    item.setDiscardOldest(false);
    return item;
  }

  private static List<EventField> withFields(List<EventField> asked, EventField... needed) {
    return Stream.concat(asked.stream(), Stream.of(needed)).distinct().toList();
  }

  /** Fields are matched by position, so a wrong count would put values under the wrong names. */
  private ObservedEvent event(List<EventField> selected, Notice notice) {
    if (notice.fields().size() != selected.size()) {
      throw new ToolException(
              ErrorKind.SERVICE,
              session.name()
                  + " sent an event with "
                  + notice.fields().size()
                  + " fields, where "
                  + selected.size()
                  + " were selected.")
          .withStatusCode("BadUnexpectedError");
    }
    Map<EventField, Variant> fields = new LinkedHashMap<>();
    for (int i = 0; i < selected.size(); i++) {
      Variant value = notice.fields().get(i);
      if (value != null && value.isNotNull()) {
        fields.put(selected.get(i), value);
      }
    }
    return new ObservedEvent(Collections.unmodifiableMap(fields), notice.arrival());
  }
}
