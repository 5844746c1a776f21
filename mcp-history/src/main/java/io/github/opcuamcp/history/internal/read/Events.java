package io.github.opcuamcp.history.internal.read;

import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.SnakeCase;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.history.internal.scan.Source;
import io.github.opcuamcp.history.internal.scan.Ticks;
import io.github.opcuamcp.history.internal.scan.TimeRange;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.structured.ContentFilter;
import org.eclipse.milo.opcua.stack.core.types.structured.ContentFilterElement;
import org.eclipse.milo.opcua.stack.core.types.structured.EventFilter;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryEvent;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadDetails;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadEventDetails;
import org.eclipse.milo.opcua.stack.core.types.structured.SimpleAttributeOperand;
import org.jspecify.annotations.Nullable;

/** The event history of a notifier. An entry is an event's selected fields. */
record Events(UaSession session, NodeAddress address, NodeId node)
    implements Source<List<Variant>> {
  /** The selected fields, in their order. */
  private enum Field {
    EVENT_ID("EventId"),
    EVENT_TYPE("EventType"),
    SOURCE_NODE("SourceNode"),
    SOURCE_NAME("SourceName"),
    TIME("Time"),
    MESSAGE("Message"),
    SEVERITY("Severity"),
    CONDITION_ID(""),
    CONDITION_NAME("ConditionName"),
    ACTIVE("ActiveState/Id"),
    ACKED("AckedState/Id"),
    RETAIN("Retain");

    private final String path;

    Field(String path) {
      this.path = path;
    }

    SimpleAttributeOperand operand() {
      return this == CONDITION_ID
          ? new SimpleAttributeOperand(
              NodeIds.ConditionType, new QualifiedName[0], AttributeId.NodeId.uid(), null)
          : new SimpleAttributeOperand(
              NodeIds.BaseEventType,
              Stream.of(path.split("/"))
                  .map(name -> new QualifiedName(0, name))
                  .toArray(QualifiedName[]::new),
              AttributeId.Value.uid(),
              null);
    }

    /** Null also for a StatusCode, which a server puts in place of a field that it cannot give. */
    @SuppressWarnings("EnumOrdinal") // The select clauses are made from values(), in this order.
    <V> @Nullable V of(List<Variant> event, Class<V> type) {
      Object value = ordinal() < event.size() ? event.get(ordinal()).value() : null;
      return type.isInstance(value) ? type.cast(value) : null;
    }
  }

  /** An event. What the server did not give is null. */
  @SnakeCase
  record Event(
      @Doc("Base64.") @Nullable String eventId,
      @Nullable String eventType,
      @Nullable String sourceNode,
      @Nullable String sourceName,
      String time,
      @Nullable String message,
      @Nullable Integer severity,
      @Nullable String conditionId,
      @Nullable String conditionName,
      @Nullable Boolean active,
      @Nullable Boolean acked,
      @Nullable Boolean retain) {
    /** Its keys and its time alone take more. */
    static final int LEAST_BYTES = 170;
  }

  Event record(List<Variant> event) {
    ByteString id = Field.EVENT_ID.of(event, ByteString.class);
    LocalizedText message = Field.MESSAGE.of(event, LocalizedText.class);
    Number severity = Field.SEVERITY.of(event, Number.class);
    return new Event(
        id == null || id.isNull() ? null : Base64.getEncoder().encodeToString(id.bytesOrEmpty()),
        nodeText(Field.EVENT_TYPE, event),
        nodeText(Field.SOURCE_NODE, event),
        Field.SOURCE_NAME.of(event, String.class),
        Ticks.text(time(event)),
        message == null ? Field.MESSAGE.of(event, String.class) : message.text(),
        severity == null ? null : severity.intValue(),
        nodeText(Field.CONDITION_ID, event),
        Field.CONDITION_NAME.of(event, String.class),
        Field.ACTIVE.of(event, Boolean.class),
        Field.ACKED.of(event, Boolean.class),
        Field.RETAIN.of(event, Boolean.class));
  }

  private @Nullable String nodeText(Field field, List<Variant> event) {
    NodeId id = field.of(event, NodeId.class);
    return id == null || id.isNull() ? null : session.values().plain(new Variant(id)).asText();
  }

  @Override
  public HistoryReadDetails details(TimeRange range, int count) {
    return new ReadEventDetails(
        uint(count),
        Ticks.onWire(range.start()),
        Ticks.onWire(range.end()),
        new EventFilter(
            Stream.of(Field.values()).map(Field::operand).toArray(SimpleAttributeOperand[]::new),
            new ContentFilter(new ContentFilterElement[0])));
  }

  @Override
  public Optional<List<List<Variant>>> entries(ExtensionObject data) {
    return session
        .values()
        .standardStructure(data, HistoryEvent.class)
        .map(
            page ->
                Requests.listOf(page.getEvents()).stream()
                    .map(event -> Requests.listOf(event.getEventFields()))
                    .toList());
  }

  @Override
  public long time(List<Variant> event) {
    return Ticks.of(Field.TIME.of(event, DateTime.class));
  }

  @Override
  public ToolException failure(StatusCode status) {
    ToolException failure =
        Statuses.failure(
            "Reading the event history of " + Json.excerpt(address.toString()), status);
    return Set.of("BadHistoryOperationUnsupported", "BadHistoryOperationInvalid", "BadNotReadable")
            .contains(Statuses.name(status))
        ? failure.withHint(
            "This node keeps no events. Try the machine's object, or the Server object ns=0;i=2253; ReadNode shows whether its EventNotifier has HistoryRead.")
        : failure;
  }
}
