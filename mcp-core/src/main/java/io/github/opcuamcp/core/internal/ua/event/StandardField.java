package io.github.opcuamcp.core.internal.ua.event;

import io.github.opcuamcp.core.observe.EventField;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.structured.SimpleAttributeOperand;

/**
 * The fields that OPC 10000-5 and 10000-9 give events and alarms, by the type that declares them.
 */
public enum StandardField {
  EVENT_ID(2041, "EventId"),
  EVENT_TYPE(2041, "EventType"),
  SOURCE_NODE(2041, "SourceNode"),
  SOURCE_NAME(2041, "SourceName"),
  TIME(2041, "Time"),
  RECEIVE_TIME(2041, "ReceiveTime"),
  LOCAL_TIME(2041, "LocalTime"),
  MESSAGE(2041, "Message"),
  SEVERITY(2041, "Severity"),
  CONDITION_NAME(2782, "ConditionName"),
  CONDITION_CLASS_ID(2782, "ConditionClassId"),
  CONDITION_CLASS_NAME(2782, "ConditionClassName"),
  BRANCH_ID(2782, "BranchId"),
  RETAIN(2782, "Retain"),
  ENABLED_TEXT(2782, "EnabledState"),
  ENABLED(2782, "EnabledState/Id"),
  QUALITY(2782, "Quality"),
  LAST_SEVERITY(2782, "LastSeverity"),
  COMMENT(2782, "Comment"),
  CLIENT_USER_ID(2782, "ClientUserId"),
  ACKED_TEXT(2881, "AckedState"),
  ACKED(2881, "AckedState/Id"),
  CONFIRMED_TEXT(2881, "ConfirmedState"),
  CONFIRMED(2881, "ConfirmedState/Id"),
  ACTIVE_TEXT(2915, "ActiveState"),
  ACTIVE(2915, "ActiveState/Id"),
  INPUT_NODE(2915, "InputNode"),
  SUPPRESSED_OR_SHELVED(2915, "SuppressedOrShelved"),
  SUPPRESSED(2915, "SuppressedState/Id"),
  OUT_OF_SERVICE(2915, "OutOfServiceState/Id"),
  SHELVING_STATE(2915, "ShelvingState/CurrentState"),
  LATCHED(2915, "LatchedState/Id"),
  HIGH_HIGH_LIMIT(2955, "HighHighLimit"),
  HIGH_LIMIT(2955, "HighLimit"),
  LOW_LIMIT(2955, "LowLimit"),
  LOW_LOW_LIMIT(2955, "LowLowLimit"),
  CONDITION_ID(2782, "");

  private final int type;
  private final String path;

  StandardField(int type, String path) {
    this.type = type;
    this.path = path;
  }

  public EventField field() {
    return EventField.standard(
        new NodeId(0, type), path.isEmpty() ? new String[0] : path.split("/"));
  }

  /**
   * For a history read. From BaseEventType, a path holds for any event that has it (OPC 10000-4,
   * 7.7.4.5), so an archive need not know the types.
   */
  public SimpleAttributeOperand onAnyType() {
    QualifiedName[] names = field().path().toArray(QualifiedName[]::new);
    return path.isEmpty()
        ? new SimpleAttributeOperand(new NodeId(0, type), names, AttributeId.NodeId.uid(), null)
        : new SimpleAttributeOperand(NodeIds.BaseEventType, names, AttributeId.Value.uid(), null);
  }
}
