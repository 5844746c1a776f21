package io.github.opcuamcp.recorder.internal.source;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.Configuration;
import io.github.opcuamcp.core.internal.platform.history.Gap;
import io.github.opcuamcp.core.internal.platform.history.Meaning;
import io.github.opcuamcp.core.internal.platform.history.Outcome;
import io.github.opcuamcp.core.internal.platform.history.Samples;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.Sink;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.internal.platform.history.Watch;
import io.github.opcuamcp.core.value.ValueCodec;
import io.github.opcuamcp.recorder.internal.store.Exact;
import io.github.opcuamcp.recorder.internal.store.Facts;
import io.github.opcuamcp.recorder.internal.store.Row;
import io.github.opcuamcp.recorder.internal.store.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/** A recorded variable, and its samples. */
final class RecordedSignal implements Signal, Samples {
  private static final int MAX_NEIGHBOURS = 5000;
  private static final int NEIGHBOUR_PAGE = 16;

  private final NodeAddress address;
  private final SeriesView view;
  private final Facts facts;
  private final Map<String, String> labels;
  private final NamespaceMap namespaces;

  private final StoredTypes types = new StoredTypes();

  RecordedSignal(NodeAddress address, SeriesView view) {
    this.address = address;
    this.view = view;
    facts = view.series().facts();
    labels = facts.labelsSince(view.first());
    namespaces = view.origin().table();
  }

  @Override
  public NodeAddress address() {
    return address;
  }

  @Override
  public String name() {
    return facts.name();
  }

  @Override
  public Optional<String> unit() {
    return facts.unitSince(view.first());
  }

  @Override
  public NodeAddress type() {
    return facts.type();
  }

  @Override
  public int valueRank() {
    return facts.valueRank();
  }

  @Override
  public Meaning meaning() {
    Map<Long, String> names = new TreeMap<>();
    labels.forEach((number, label) -> names.put(Long.valueOf(number), label));
    return new Meaning(facts.kind(), names);
  }

  /** Only changes are recorded, so a value holds until the next. */
  @Override
  public Configuration configuration() {
    return new Configuration(true, true, 100, 100, false);
  }

  @Override
  public double deadband(TimeRange range) {
    return facts.deadbandSince(range.start());
  }

  @Override
  public Optional<String> label(Variant value) {
    Object held =
        value.value() instanceof Boolean flag ? Integer.valueOf(flag ? 1 : 0) : value.value();
    if (!labels.isEmpty()
        && held instanceof Number number
        && number.doubleValue() == Math.rint(number.doubleValue())) {
      return Optional.ofNullable(labels.get(Long.toString(number.longValue())));
    }
    return types.label(value);
  }

  @Override
  public ValueCodec values() {
    return new ValueCodec(namespaces, types);
  }

  @Override
  public Samples samples() {
    return this;
  }

  private DataValue sample(Row row) {
    var time = new DateTime(row.time());
    if (row.details() == null) {
      return new DataValue(Values.number(row), StatusCode.GOOD, time, null);
    }
    ArrayNode parts = row.parts();
    Variant value;
    if (parts.has(Row.EXACT)) {
      value = Exact.read(parts.path(Row.EXACT), namespaces);
      types.remember(value, parts);
    } else {
      value =
          parts.has(Row.PLAIN) && !row.isGap()
              ? Values.ofPlain(row, parts.path(Row.PLAIN))
              : Values.number(row);
      if (parts.path(Row.PLAIN).isContainerNode()) {
        types.remember(value, parts);
      }
    }
    // A time that is the recorder's own is not passed off as the source's.
    boolean sourced =
        parts.path(Row.SOURCE).isNumber()
            && Math.abs(parts.path(Row.SOURCE).asLong()) < Ticks.PER_MILLI;
    return new DataValue(
        value,
        new StatusCode(parts.path(Row.STATUS).asLong()),
        sourced ? time : null,
        sourced ? null : time);
  }

  @Override
  public Outcome scan(TimeRange range, long skip, int pageSize, Sink<DataValue> sink, Watch watch) {
    return view.<Row, DataValue>scan(
        range, skip, pageSize, view::page, Row::time, this::sample, sink, watch);
  }

  @Override
  public List<Gap> gaps(TimeRange range) {
    return view.gaps(range);
  }

  @Override
  public List<DataValue> before(long time, Predicate<DataValue> wanted, int count) {
    return neighbours(Ticks.NONE, time - 1, true, wanted, count);
  }

  @Override
  public List<DataValue> after(long time, long now, Predicate<DataValue> wanted) {
    return neighbours(time, Long.MAX_VALUE, false, wanted, 1);
  }

  private List<DataValue> neighbours(
      long from, long to, boolean backward, Predicate<DataValue> wanted, int count) {
    List<DataValue> found = new ArrayList<>();
    for (int limit : new int[] {NEIGHBOUR_PAGE, MAX_NEIGHBOURS}) {
      found.clear();
      int missing = count;
      List<Row> rows = view.rows(from, to, backward, limit);
      for (int i = 0; i < Math.min(limit, rows.size()) && missing > 0; i++) {
        found.add(sample(rows.get(i)));
        missing -= wanted.test(found.get(i)) ? 1 : 0;
      }
      if (missing == 0 || rows.size() < limit) {
        break;
      }
    }
    return found;
  }

  @Override
  public String emptyNote(TimeRange range) {
    long first = view.first();
    return lastBefore(Math.min(range.start(), range.end()))
        .map(
            sample ->
                sample.statusCode().value() == StatusCodes.Bad_NoData
                    ? "Nothing was recorded in this range: it lies in a gap that began at "
                        + Ticks.text(Ticks.of(sample))
                        + "."
                    : "The range holds no change. The last sample before it is from "
                        + Ticks.text(Ticks.of(sample))
                        + ".")
        .orElse(
            first == Ticks.NONE
                ? "No value has been recorded yet."
                : "The recording begins at " + Ticks.text(first) + ".");
  }
}
