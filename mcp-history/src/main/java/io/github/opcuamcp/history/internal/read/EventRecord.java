package io.github.opcuamcp.history.internal.read;

import io.github.opcuamcp.core.internal.ua.event.StandardField;
import io.github.opcuamcp.core.signal.Events;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.SnakeCase;
import io.github.opcuamcp.core.value.ValueCodec;
import io.github.opcuamcp.history.internal.timeline.EventMatch;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** An event. What the server did not give is null. */
@SnakeCase
record EventRecord(
    @Doc("Base64.") @Nullable String eventId,
    @Nullable String eventType,
    @Nullable String sourceNode,
    @Nullable String sourceName,
    Instant time,
    @Nullable String message,
    @Nullable Integer severity,
    @Nullable String conditionId,
    @Nullable String conditionName,
    @Nullable Boolean active,
    @Nullable Boolean acked,
    @Nullable Boolean retain,
    @Doc("Who acknowledged or commented last.") Optional<String> user,
    Optional<String> comment) {
  /** Its keys and its time alone take more. */
  static final int LEAST_BYTES = 170;

  static EventRecord of(List<Variant> event, ValueCodec values) {
    ByteString id = Events.get(event, StandardField.EVENT_ID, ByteString.class);
    LocalizedText message = Events.get(event, StandardField.MESSAGE, LocalizedText.class);
    Number severity = Events.get(event, StandardField.SEVERITY, Number.class);
    return new EventRecord(
        id == null || id.isNull() ? null : Base64.getEncoder().encodeToString(id.bytesOrEmpty()),
        nodeText(event, StandardField.EVENT_TYPE, values),
        nodeText(event, StandardField.SOURCE_NODE, values),
        Events.get(event, StandardField.SOURCE_NAME, String.class),
        Ticks.instant(Events.timeOf(event)),
        message == null ? Events.get(event, StandardField.MESSAGE, String.class) : message.text(),
        severity == null ? null : severity.intValue(),
        nodeText(event, StandardField.CONDITION_ID, values),
        Events.get(event, StandardField.CONDITION_NAME, String.class),
        Events.get(event, StandardField.ACTIVE, Boolean.class),
        Events.get(event, StandardField.ACKED, Boolean.class),
        Events.get(event, StandardField.RETAIN, Boolean.class),
        Optional.ofNullable(EventMatch.textOf(event, StandardField.CLIENT_USER_ID)),
        Optional.ofNullable(EventMatch.textOf(event, StandardField.COMMENT)));
  }

  private static @Nullable String nodeText(
      List<Variant> event, StandardField field, ValueCodec values) {
    NodeId id = Events.get(event, field, NodeId.class);
    return id == null || id.isNull() ? null : values.plain(new Variant(id)).asText();
  }
}
