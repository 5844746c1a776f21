package io.github.opcuamcp.core.observe;

import io.github.opcuamcp.core.internal.Internal;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.structured.SimpleAttributeOperand;

/**
 * A field to select from events.
 *
 * @param path from the event type; empty for the ConditionId
 */
@Internal
public record EventField(NodeId type, List<QualifiedName> path) {
  public static final EventField EVENT_ID = standard(NodeIds.BaseEventType, "EventId");
  public static final EventField EVENT_TYPE = standard(NodeIds.BaseEventType, "EventType");
  public static final EventField SOURCE_NODE = standard(NodeIds.BaseEventType, "SourceNode");
  public static final EventField TIME = standard(NodeIds.BaseEventType, "Time");
  public static final EventField CONDITION_ID = standard(NodeIds.ConditionType);
  static final EventField BRANCH_ID = standard(NodeIds.ConditionType, "BranchId");
  static final EventField RETAIN = standard(NodeIds.ConditionType, "Retain");

  public EventField {
    path = List.copyOf(path);
  }

  /** A field whose names are all in namespace 0. */
  public static EventField standard(NodeId type, String... names) {
    return new EventField(type, Stream.of(names).map(name -> new QualifiedName(0, name)).toList());
  }

  SimpleAttributeOperand operand() {
    return new SimpleAttributeOperand(
        type,
        path.toArray(QualifiedName[]::new),
        (path.isEmpty() ? AttributeId.NodeId : AttributeId.Value).uid(),
        null);
  }
}
