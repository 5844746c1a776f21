package io.github.opcuamcp.core.observe;

import com.google.common.collect.Streams;
import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.internal.platform.subscription.Grant;
import io.github.opcuamcp.core.internal.platform.subscription.Item;
import io.github.opcuamcp.core.internal.platform.subscription.Listener;
import io.github.opcuamcp.core.internal.platform.subscription.Notifiers;
import io.github.opcuamcp.core.internal.platform.subscription.Receipt;
import io.github.opcuamcp.core.internal.platform.subscription.Window;
import io.github.opcuamcp.core.session.UaSession;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/**
 * The conditions of a node and of every notifier below it, by one ConditionRefresh.
 *
 * @param unasked says which parts of the plant may have alarms that are not listed
 */
@Internal
public record RetainedConditions(
    ObservationWindow.Conditions conditions, int notifiers, List<String> unasked) {
  private static final int MAX_NOTIFIERS = 200;

  /** Notifiers that should be reached anyway are added only up to here, as items are scarce. */
  private static final int MAX_WITH_REACHED = 32;

  public static RetainedConditions list(
      ObservationWindow time, NodeId node, List<EventField> fields, int limit) {
    UaSession session = time.session();
    Selection selection =
        Selection.of(
            session,
            fields,
            EventField.EVENT_TYPE,
            EventField.SOURCE_NODE,
            EventField.CONDITION_ID,
            EventField.BRANCH_ID,
            EventField.RETAIN);
    Notifiers below = Notifiers.below(session, node);
    Function<NodeId, Item.Events> item =
        notifier -> selection.item(notifier, Optional.empty(), limit);
    Item.Events own = item.apply(node);
    List<Item.Events> needed = below.unreached().stream().limit(MAX_NOTIFIERS).map(item).toList();
    List<Item.Events> asked =
        Streams.concat(
                Stream.of(own),
                needed.stream(),
                below.reached().stream()
                    .limit(Math.max(0, MAX_WITH_REACHED - needed.size()))
                    .map(item))
            .toList();
    // node-opcua marks a refresh's start and end on the Server object alone.
    Optional<Item.Events> server =
        Optional.of(NodeIds.Server).filter(id -> !id.equals(node)).map(item);
    return Window.use(
        session,
        time.call(),
        time.clock(),
        time.length(),
        Stream.concat(asked.stream(), server.stream()).toList(),
        window -> {
          long granted = asked.stream().filter(window.grants()::containsKey).count();
          if (granted == 0) {
            throw window.refusal(own);
          }
          List<String> unasked = new ArrayList<>();
          needed.stream()
              .filter(window.refused()::containsKey)
              .limit(10)
              .forEach(each -> unasked.add(window.refusal(each).getMessage()));
          if (window.refused().containsKey(own)) {
            unasked.add(
                "Only the notifiers below "
                    + own.node()
                    + " were asked. "
                    + window.refusal(own).getMessage());
          }
          if (!below.complete() || below.unreached().size() > MAX_NOTIFIERS) {
            unasked.add(
                "Not every object was searched or asked for alarms of its own. Ask for a smaller area with nodeId.");
          }
          Predicate<ObservedEvent> belongs =
              event ->
                  Stream.of(EventField.SOURCE_NODE, EventField.CONDITION_ID)
                      .flatMap(field -> event.get(field, NodeId.class).stream())
                      .anyMatch(below.objects()::contains);
          Refresh.request(session, window.id().orElseThrow(), time.call());
          var follower =
              new Follower(
                  selection,
                  window.grants(),
                  (from, event) -> !server.equals(Optional.of(from)) || belongs.test(event));
          window.collect(follower::isDone, follower);
          if (!follower.refresh.hasEnded()) {
            throw window.tooShort("the server had finished its ConditionRefresh");
          }
          return new RetainedConditions(
              follower.refresh.finish(limit, follower.gaps), (int) granted, unasked);
        });
  }

  private static final class Follower implements Listener {
    /**
     * In a steady stream of other events, this many messages after an end mark stand for silence.
     */
    private static final int SETTLING_MESSAGES = 10;

    private final Refresh refresh = new Refresh();
    private final Selection selection;
    private final Set<Item> unfinished;
    private final BiPredicate<Item, ObservedEvent> wanted;
    private int gaps;
    private int messagesSinceEnd;

    Follower(
        Selection selection, Map<Item, Grant> granted, BiPredicate<Item, ObservedEvent> wanted) {
      this.selection = selection;
      this.unfinished = new HashSet<>(granted.keySet());
      this.wanted = wanted;
    }

    /** Each item has a queue of its own, so one's end mark can overtake another's conditions. */
    boolean isDone() {
      return unfinished.isEmpty() || messagesSinceEnd >= SETTLING_MESSAGES;
    }

    @Override
    public void event(Item.Events item, List<Variant> fields, Receipt receipt) {
      ObservedEvent event = selection.event(fields, receipt);
      if (event.type().equals(NodeIds.RefreshEndEventType)) {
        unfinished.remove(item);
      }
      if (Refresh.isMarker(event)
          || event.type().equals(NodeIds.RefreshRequiredEventType)
          || wanted.test(item, event)) {
        refresh.accept(event);
      }
    }

    @Override
    public void gap(Gap cause, Optional<Item> item) {
      gaps++;
    }

    @Override
    public void heard(Instant time, boolean idle) {
      if (refresh.hasEnded()) {
        messagesSinceEnd += idle ? SETTLING_MESSAGES : 1;
      }
    }
  }
}
