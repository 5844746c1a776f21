package io.github.opcuamcp.history.internal.plot;

import com.google.common.collect.Maps;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.history.internal.archive.Configuration;
import io.github.opcuamcp.history.internal.archive.Meaning;
import io.github.opcuamcp.history.internal.archive.Signal;
import io.github.opcuamcp.history.internal.scan.TimeRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;

/**
 * One variable of a plot, once it is read.
 *
 * @param carried for a stepped variable, the sample that still held at the start
 */
record Plotted(
    Signal signal, Meaning meaning, boolean stepped, Optional<DataValue> carried, Trace trace) {
  /** Asks the server all that is needed besides the samples. */
  static Plotted prepare(Signal signal, TimeRange range) {
    Meaning meaning = Meaning.of(signal);
    if (meaning.kind() == Meaning.Kind.TEXT || meaning.kind() == Meaning.Kind.OTHER) {
      throw ToolException.invalidArgument(
              "node_ids",
              "must hold numbers, Booleans or enumerations; "
                  + Json.excerpt(signal.address().toString())
                  + " does not")
          .withHint(
              "summarize_history lists the changes of a text, and read_opcua_history reads any value.");
    }
    boolean stepped = meaning.kind() != Meaning.Kind.NUMBER || Configuration.of(signal).stepped();
    return new Plotted(
        signal,
        meaning,
        stepped,
        stepped ? signal.samples().lastBefore(range.start()) : Optional.empty(),
        new Trace());
  }

  boolean isMeasurement() {
    return meaning.kind() == Meaning.Kind.NUMBER;
  }

  Map<Long, String> states() {
    return meaning.kind() == Meaning.Kind.BOOLEAN
        ? Map.of(0L, "false", 1L, "true")
        : Maps.transformValues(meaning.labels(), label -> Panels.fit(label, 10));
  }

  /** A stepped line begins with the range, and its last value holds until the given time. */
  Panel.Line line(String name, long start, long until) {
    List<Trace.Point> points = new ArrayList<>();
    carried.ifPresent(sample -> points.add(new Trace.Point(-1, start, Trace.valueOf(sample))));
    points.addAll(trace.points());
    if (stepped && !points.isEmpty()) {
      Trace.Point last = points.get(points.size() - 1);
      points.add(new Trace.Point(last.order() + 1, Math.max(last.time(), until), last.value()));
    }
    return new Panel.Line(name, points, stepped);
  }
}
