package io.github.opcuamcp.history.internal.archive;

import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.event.StandardField;
import io.github.opcuamcp.core.internal.platform.history.Events;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.core.value.ValueCodec;
import io.github.opcuamcp.history.internal.scan.Source;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.structured.ContentFilter;
import org.eclipse.milo.opcua.stack.core.types.structured.ContentFilterElement;
import org.eclipse.milo.opcua.stack.core.types.structured.EventFilter;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryEvent;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadDetails;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadEventDetails;
import org.eclipse.milo.opcua.stack.core.types.structured.SimpleAttributeOperand;

/** The event history that a server keeps for a notifier. */
record ServerEvents(UaSession session, NodeAddress address, NodeId node)
    implements Source<List<Variant>>, Events {
  @Override
  public ValueCodec values() {
    return session.values();
  }

  @Override
  public HistoryReadDetails details(TimeRange range, int count) {
    return new ReadEventDetails(
        uint(count),
        Ticks.onWire(range.start()),
        Ticks.onWire(range.end()),
        new EventFilter(
            FIELDS.stream().map(StandardField::onAnyType).toArray(SimpleAttributeOperand[]::new),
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
    return Events.timeOf(event);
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
