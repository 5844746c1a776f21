package io.github.opcuamcp.history.internal.plot;

import com.google.common.collect.Maps;
import io.github.opcuamcp.core.internal.platform.history.Meaning;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.history.internal.archive.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;

/**
 * One variable of a plot, once it is read.
 *
 * @param declaredStepped true for a state, and for a number whose configuration says so
 * @param carried the last sample before the range
 */
record Plotted(
    Signal signal,
    Meaning meaning,
    boolean declaredStepped,
    Optional<DataValue> carried,
    Trace trace) {
  /** Asks the server all that is needed besides the samples. */
  static Plotted prepare(Signal signal, TimeRange range) {
    Meaning meaning = signal.meaning();
    if (meaning.kind() == Meaning.Kind.TEXT || meaning.kind() == Meaning.Kind.OTHER) {
      throw ToolException.invalidArgument(
              "node_ids",
              "must hold numbers, Booleans or enumerations; "
                  + Json.excerpt(signal.address().toString())
                  + " does not")
          .withHint(
              "summarize_history lists the changes of a text, and read_opcua_history reads any value.");
    }
    boolean stepped =
        meaning.kind() != Meaning.Kind.NUMBER
            || Origin.isRecording(signal)
            || signal.configuration().stepped();
    return new Plotted(
        signal, meaning, stepped, signal.samples().lastBefore(range.start()), new Trace());
  }

  boolean isMeasurement() {
    return meaning.kind() == Meaning.Kind.NUMBER;
  }

  Map<Long, String> states() {
    return meaning.kind() == Meaning.Kind.BOOLEAN && meaning.labels().size() < 2
        ? Map.of(0L, "false", 1L, "true")
        : Maps.transformValues(meaning.labels(), label -> Panels.fit(label, 10));
  }

  /** Few or uneven samples are a value logged on change. A ramp between two of them never was. */
  private boolean isStepped() {
    return declaredStepped || trace.hasOnlyIntegers() || !trace.cadence().isEven();
  }

  /**
   * Starts with the value that held. In steps, the last value holds until the given time, unless
   * the recording had stopped.
   *
   * @param whole true if the range was read to its end
   */
  Panel.Line line(String name, long start, long until, boolean whole) {
    boolean stepped = isStepped();
    boolean stopped =
        stepped
            && whole
            && isMeasurement()
            && !Origin.isRecording(signal)
            && hasStopped(start, until);
    List<Trace.Point> points = new ArrayList<>(trace.points());
    long first = points.isEmpty() ? until : points.get(0).time();
    carried
        .filter(
            sample ->
                first > start
                    && (stepped
                        ? !(stopped && points.isEmpty())
                        : trace.cadence().reaches(Ticks.of(sample), first)))
        .ifPresent(
            sample -> {
              var held =
                  new Trace.Point(
                      -1, start, Trace.valueOf(sample), sample.statusCode().isUncertain());
              points.add(0, held);
              if (stepped && !held.isGap() && !held.uncertain()) {
                trace.widen(sample);
              }
            });
    if (stepped && !stopped && !points.isEmpty()) {
      Trace.Point last = points.get(points.size() - 1);
      points.add(new Trace.Point(last.order() + 1, Math.max(last.time(), until), last.value()));
    }
    return new Panel.Line(name, points, stepped);
  }

  private boolean hasStopped(long start, long until) {
    return trace.cadence().fellSilentBefore(until, signal.samples(), start, carried).isPresent();
  }
}
