package io.github.opcuamcp.core.observe;

import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodRequest;

/** Follows one ConditionRefresh (OPC 10000-9, 5.5.7), which live events may interleave with. */
final class Refresh {
  private static final Set<String> UNSUPPORTED =
      Set.of(
          "BadMethodInvalid",
          "BadNodeIdUnknown",
          "BadNodeIdInvalid",
          "BadNotImplemented",
          "BadNotSupported",
          // Our subscription has an event item, so this is asyncua's answer for a method without
          // code.
          "BadNothingToDo");

  /** The latest state of each branch of each condition. */
  private final Map<Object, ObservedEvent> retained = new LinkedHashMap<>();

  private boolean started;
  private boolean ended;
  private int gaps;

  static void request(UaSession session, UInteger subscriptionId) {
    StatusCode status =
        session
            .call(
                List.of(
                    new CallMethodRequest(
                        NodeIds.ConditionType,
                        NodeIds.ConditionType_ConditionRefresh,
                        new Variant[] {new Variant(subscriptionId)})),
                abandoned -> {})
            .get(0)
            .getStatusCode();
    if (UNSUPPORTED.contains(Statuses.name(status))) {
      throw new ToolException(
              ErrorKind.CAPABILITY_NOT_SUPPORTED,
              session.name() + " does not offer ConditionRefresh, so its alarms cannot be listed.")
          .withStatusCode(Statuses.name(status))
          .withHint("It may show alarms as plain variables; FindNodes can look for them.");
    } else if (status.isBad()) {
      throw Statuses.failure("ConditionRefresh on " + session.name(), status);
    }
  }

  static boolean isMarker(ObservedEvent event) {
    return event.type().equals(NodeIds.RefreshStartEventType)
        || event.type().equals(NodeIds.RefreshEndEventType);
  }

  void accept(ObservedEvent event) {
    NodeId type = event.type();
    Optional<NodeId> condition =
        event.get(EventField.CONDITION_ID, NodeId.class).filter(NodeId::isNotNull);
    Optional<Boolean> retain = event.get(EventField.RETAIN, Boolean.class);
    if (type.equals(NodeIds.RefreshStartEventType)) {
      started = true;
    } else if (type.equals(NodeIds.RefreshEndEventType)) {
      ended = true;
    } else if (type.equals(NodeIds.EventQueueOverflowEventType)
        || type.equals(NodeIds.RefreshRequiredEventType)) {
      gaps++;
    } else if (retain.isPresent()) {
      // Without a ConditionId two events cannot be known to be about the same condition.
      Object key =
          condition.isPresent()
              ? List.of(
                  condition.get(),
                  event.get(EventField.BRANCH_ID, NodeId.class).orElse(NodeId.NULL_VALUE))
              : new Object();
      if (retain.get()) {
        retained.put(key, event);
      } else {
        retained.remove(key);
      }
    }
  }

  boolean hasEnded() {
    return ended;
  }

  ObservationWindow.Conditions finish(int limit, int lostMessages) {
    int excess = Math.max(0, retained.size() - limit);
    int dropped = gaps + lostMessages + excess;
    return new ObservationWindow.Conditions(
        new Observation<>(retained.values().stream().limit(limit).toList(), excess > 0, dropped),
        started && dropped == 0);
  }
}
