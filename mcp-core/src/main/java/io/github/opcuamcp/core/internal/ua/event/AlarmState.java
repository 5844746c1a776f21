package io.github.opcuamcp.core.internal.ua.event;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.observe.EventField;
import io.github.opcuamcp.core.tool.Doc;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/** One reported state of an alarm. What the alarm does not have is absent, not false. */
public record AlarmState(
    Optional<NodeAddress> conditionId,
    Optional<String> conditionName,
    Optional<String> sourceName,
    Optional<String> message,
    Optional<Integer> severity,
    Optional<Boolean> active,
    Optional<Boolean> acknowledged,
    Optional<Boolean> confirmed,
    Optional<Boolean> suppressedOrShelved,
    Optional<String> comment,
    Optional<String> eventIdBase64,
    @Doc("Set for an earlier state that still needs attention.") Optional<NodeAddress> branchId) {

  /** The fields that {@link #of} looks at, beside the ConditionId. */
  public static final List<EventField> FIELDS =
      Stream.of(
              StandardField.EVENT_ID,
              StandardField.CONDITION_NAME,
              StandardField.SOURCE_NAME,
              StandardField.MESSAGE,
              StandardField.SEVERITY,
              StandardField.ACTIVE,
              StandardField.ACKED,
              StandardField.CONFIRMED,
              StandardField.SUPPRESSED_OR_SHELVED,
              StandardField.COMMENT)
          .map(StandardField::field)
          .toList();

  public static AlarmState of(Map<EventField, Variant> fields) {
    return new AlarmState(
        node(fields, StandardField.CONDITION_ID),
        get(fields, StandardField.CONDITION_NAME, String.class),
        get(fields, StandardField.SOURCE_NAME, String.class),
        text(fields, StandardField.MESSAGE),
        get(fields, StandardField.SEVERITY, Number.class).map(Number::intValue),
        get(fields, StandardField.ACTIVE, Boolean.class),
        get(fields, StandardField.ACKED, Boolean.class),
        get(fields, StandardField.CONFIRMED, Boolean.class),
        get(fields, StandardField.SUPPRESSED_OR_SHELVED, Boolean.class),
        text(fields, StandardField.COMMENT),
        get(fields, StandardField.EVENT_ID, ByteString.class)
            .filter(id -> !id.isNullOrEmpty())
            .map(id -> Base64.getEncoder().encodeToString(id.bytesOrEmpty())),
        node(fields, StandardField.BRANCH_ID));
  }

  private static <T> Optional<T> get(
      Map<EventField, Variant> fields, StandardField field, Class<T> kind) {
    return Optional.ofNullable(fields.get(field.field()))
        .map(Variant::value)
        .filter(kind::isInstance)
        .map(kind::cast);
  }

  private static Optional<String> text(Map<EventField, Variant> fields, StandardField field) {
    return get(fields, field, LocalizedText.class)
        .map(LocalizedText::text)
        .filter(text -> !text.isEmpty());
  }

  private static Optional<NodeAddress> node(Map<EventField, Variant> fields, StandardField field) {
    return get(fields, field, NodeId.class).filter(NodeId::isNotNull).map(NodeAddress::of);
  }
}
