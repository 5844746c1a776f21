package io.github.opcuamcp.recorder.internal.source;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.internal.platform.event.StandardField;
import io.github.opcuamcp.core.internal.platform.history.Events;
import io.github.opcuamcp.core.internal.platform.history.Gap;
import io.github.opcuamcp.core.internal.platform.history.Outcome;
import io.github.opcuamcp.core.internal.platform.history.Sink;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.internal.platform.history.Watch;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.value.ValueCodec;
import io.github.opcuamcp.recorder.internal.store.EventRow;
import io.github.opcuamcp.recorder.internal.store.Exact;
import java.util.List;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/** A notifier's recorded events. Their Time is on the host's clock. */
record RecordedEvents(Snapshot snapshot) implements Events {
  @Override
  public ValueCodec values() {
    return new ValueCodec(snapshot.origin().table(), new StoredTypes());
  }

  @Override
  public Outcome scan(
      TimeRange range, long skip, int pageSize, Sink<List<Variant>> sink, Watch watch) {
    NamespaceMap namespaces = snapshot.origin().table();
    return snapshot.<EventRow, List<Variant>>scan(
        range,
        skip,
        pageSize,
        (from, to, backward, passed, limit) ->
            snapshot.read(
                rows -> rows.events(snapshot.series().id(), from, to, backward, passed, limit)),
        EventRow::time,
        row -> fields(row, namespaces),
        sink,
        watch);
  }

  private static List<Variant> fields(EventRow row, NamespaceMap namespaces) {
    JsonNode stored = Json.parse(row.fields());
    return IntStream.range(0, FIELDS.size())
        .mapToObj(
            i ->
                FIELDS.get(i) == StandardField.TIME
                    ? new Variant(new DateTime(row.time()))
                    : stored.has(i) ? Exact.read(stored.get(i), namespaces) : Variant.NULL_VALUE)
        .toList();
  }

  @Override
  public List<Gap> gaps(TimeRange range) {
    return snapshot.gaps(range);
  }
}
