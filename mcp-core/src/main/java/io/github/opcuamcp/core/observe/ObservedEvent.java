package io.github.opcuamcp.core.observe;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.subscription.Arrival;
import java.util.Map;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/** One event, with those of the selected fields that it has, in the order of their selection. */
@Internal
public record ObservedEvent(Map<EventField, Variant> fields, Arrival arrival) {
  public Variant get(EventField field) {
    return fields.getOrDefault(field, Variant.NULL_VALUE);
  }

  /** Empty if the event lacks the field, or if it holds something else, such as a Bad status. */
  public <T> Optional<T> get(EventField field, Class<T> kind) {
    return Optional.ofNullable(get(field).value()).filter(kind::isInstance).map(kind::cast);
  }

  public NodeId type() {
    return get(EventField.EVENT_TYPE, NodeId.class).orElse(NodeId.NULL_VALUE);
  }
}
