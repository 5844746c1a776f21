package io.github.opcuamcp.gms.internal.observe;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.space.model.TypeLineage;
import io.github.opcuamcp.core.internal.ua.event.StandardField;
import io.github.opcuamcp.core.observe.EventField;
import io.github.opcuamcp.core.observe.Observation;
import io.github.opcuamcp.core.observe.ObservationWindow;
import io.github.opcuamcp.core.observe.ObservedEvent;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.gms.internal.Gms;
import io.github.opcuamcp.gms.internal.GmsSession;
import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** The events and conditions of a system, with the fields that the standards give them. */
final class SystemEvents {
  private static final String SENSOR_WARNING = "G1010";
  private static final String ERROR_CODE = "G:ErrorCode";

  /** An event type and routes from it, between spaces. */
  private record Fields(String type, String routes) {}

  private static final List<Fields> SELECTED =
      List.of(
          new Fields("T39", "T:ErrorCode"),
          new Fields("T35", "T:Identifier"),
          new Fields("T19", "T:IsAutomated"),
          new Fields(SENSOR_WARNING, ERROR_CODE),
          new Fields("R1002", "R:Result"),
          new Fields("G1001", "G:ProgramName"));

  private final GmsSession session;
  private final NodeId system;
  private final Function<Variant, ObjectNode> json;
  private final List<EventField> fields;

  private SystemEvents(GmsSession session, NodeId system, Function<Variant, ObjectNode> json) {
    this.json = json;
    this.session = session;
    this.system = system;
    this.fields =
        Streams.concat(
                EnumSet.range(StandardField.EVENT_ID, StandardField.LOW_LOW_LIMIT).stream()
                    .map(StandardField::field),
                SELECTED.stream()
                    .flatMap(
                        row ->
                            Stream.of(row.routes().split(" "))
                                .flatMap(route -> field(session, row.type(), route).stream())),
                Stream.of(EventField.CONDITION_ID))
            .toList();
  }

  /** Checks that the node is a system. */
  static SystemEvents of(GmsSession session, NodeId system, Function<Variant, ObjectNode> json) {
    session.read(system, Gms.MODEL.all(), 1);
    return new SystemEvents(session, system, json);
  }

  /** Empty if the server lacks a namespace that the field needs. */
  static Optional<EventField> field(GmsSession session, String type, String route) {
    NamespaceMap namespaces = session.ua().namespaces();
    return namespaces
        .resolve(Gms.MODEL.id(type))
        .flatMap(id -> Gms.MODEL.names(route, namespaces).map(path -> new EventField(id, path)));
  }

  static @Nullable String eventId(ObservedEvent event) {
    return event
        .get(EventField.EVENT_ID, ByteString.class)
        .map(id -> Base64.getEncoder().encodeToString(id.bytesOrEmpty()))
        .orElse(null);
  }

  static @Nullable NodeAddress node(ObservedEvent event, EventField field) {
    return event
        .get(field, NodeId.class)
        .filter(NodeId::isNotNull)
        .map(NodeAddress::of)
        .orElse(null);
  }

  Observed events(ObservationWindow window, int limit) {
    Observation<ObservedEvent> seen =
        window.events(system, fields, Optional.empty(), limit, event -> true);
    return new Observed.Events(
        write(seen.items()), false, seen.completionReason(), seen.limitReached(), seen.dropped());
  }

  Observed conditions(ObservationWindow window, int limit) {
    ObservationWindow.Conditions seen = window.conditions(system, fields, limit);
    Observation<ObservedEvent> retained = seen.retained();
    return new Observed.Conditions(
        write(retained.items()),
        seen.refreshCompleted(),
        retained.limitReached(),
        retained.dropped());
  }

  private List<Observed.Event> write(List<ObservedEvent> events) {
    UaSession ua = session.ua();
    TypeLineage lineage =
        TypeLineage.of(ua).load(ua, events.stream().map(ObservedEvent::type).toList());
    ua.values()
        .prefetch(events.stream().flatMap(event -> event.fields().values().stream()).toList());
    EventField errorCode = field(session, SENSOR_WARNING, ERROR_CODE).orElseThrow();
    return events.stream()
        .map(
            event -> {
              boolean warning = lineage.isSubtype(event.type(), errorCode.type());
              List<Observed.Field> values =
                  event.fields().entrySet().stream()
                      .filter(entry -> !entry.getKey().path().isEmpty())
                      .map(
                          entry ->
                              new Observed.Field(
                                  entry.getKey().path().stream()
                                      .map(name -> ua.namespaces().text(name, false))
                                      .toList(),
                                  json.apply(entry.getValue())))
                      .toList();
              return new Observed.Event(
                  NodeAddress.of(system),
                  NodeAddress.of(event.type()),
                  eventId(event),
                  node(event, EventField.CONDITION_ID),
                  warning,
                  warning ? event.get(errorCode, String.class).orElse(null) : null,
                  event.arrival().publishTime().orElse(null),
                  event.arrival().time(),
                  event.arrival().sequenceNumber(),
                  values);
            })
        .toList();
  }
}
