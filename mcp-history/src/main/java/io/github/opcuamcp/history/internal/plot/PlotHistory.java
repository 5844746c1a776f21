package io.github.opcuamcp.history.internal.plot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.chart.Fonts;
import io.github.opcuamcp.core.internal.platform.history.Outcome;
import io.github.opcuamcp.core.internal.platform.history.Position;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.SignalRef;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Size;
import io.github.opcuamcp.core.tool.SnakeCase;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.history.internal.archive.Archives;
import io.github.opcuamcp.history.internal.archive.Histories;
import io.github.opcuamcp.history.internal.archive.Limits;
import io.github.opcuamcp.history.internal.archive.Origin;
import io.github.opcuamcp.history.internal.reply.Completeness;
import io.github.opcuamcp.history.internal.reply.GapRecord;
import io.github.opcuamcp.history.internal.scan.Progress;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.jspecify.annotations.Nullable;

/** The tool {@code plot_history}. */
public final class PlotHistory implements Tool<PlotHistory.Arguments, PlotHistory.Result> {
  @SnakeCase
  record Arguments(
      @Doc("Numbers, Booleans or enumerations. Each unit gets a panel of its own.")
          @Size(min = 1, max = 8)
          List<NodeAddress> nodeIds,
      @Doc("Inclusive; ISO 8601 with a zone.") Instant startTime,
      @Doc("Exclusive. Default: now.") Optional<Instant> endTime,
      @Doc("A limit line, in the panel of the first number.") Optional<Double> low,
      @Doc("Another limit line.") Optional<Double> high,
      @Doc(Origin.DOC) @Default("auto") Origin source,
      @Doc(Archives.SESSION_DOC) Optional<String> sessionName) {
    Arguments {
      nodeIds = nodeIds.stream().distinct().toList();
    }
  }

  @SnakeCase
  record Result(
      @Doc("Where the time axis begins.") String startTime,
      String endTime,
      List<Series> series,
      String source,
      List<GapRecord> gaps,
      Completeness completeness,
      Optional<String> note) {}

  @SnakeCase
  record Series(
      NodeAddress nodeId,
      @Doc("As in the legend.") String name,
      @Nullable String unit,
      long count,
      @Doc("Samples that are drawn as gaps.") long badCount,
      @Doc("Samples that are marked with a cross.") long uncertainCount,
      @Doc("True if each value is drawn as holding until the next.") boolean stepped,
      @Doc("Of the Good values that are drawn; in steps, the one that held at the start too.")
          @Nullable Extreme minimum,
      @Nullable Extreme maximum) {}

  record Extreme(JsonNode value, String timestamp) {}

  private final Histories histories;
  private final Clock clock;

  @Inject
  PlotHistory(Histories histories, Clock clock) {
    this.histories = histories;
    this.clock = clock;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
            "plot_history",
            "Plot history",
            "Draws up to 8 variables over a range of any length as a PNG, with units, limit lines and gaps for Bad data. Every spike stays visible. Use it to show a trend or compare signals; take exact figures from summarize_history.")
        .withTimeout(Archives.LONG_READ);
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    var limits = new Limits(arguments.low(), arguments.high());
    TimeRange range =
        TimeRange.of(Optional.of(arguments.startTime()), arguments.endTime(), clock).forward();
    Fonts.require("fonts_missing", "summarize_history and the other tools work without fonts.");

    List<Plotted> variables =
        arguments.nodeIds().stream()
            .map(
                node ->
                    Plotted.prepare(
                        histories.describe(
                            new SignalRef(arguments.sessionName(), node),
                            arguments.source(),
                            "node_ids",
                            call),
                        range))
            .toList();
    if (limits.any() && variables.stream().noneMatch(Plotted::isMeasurement)) {
      throw ToolException.invalidArgument(
          limits.low().isPresent() ? "low" : "high",
          "applies to measurements, and these variables hold states");
    }

    List<Signal> signals = variables.stream().map(Plotted::signal).toList();
    List<GapRecord> gaps = GapRecord.ofAll(signals, range);
    List<String> names = Panels.names(variables);
    List<Outcome> outcomes = new ArrayList<>();
    List<Panel.Line> lines = new ArrayList<>();
    List<Series> series = new ArrayList<>();
    for (int i = 0; i < variables.size(); i++) {
      Plotted variable = variables.get(i);
      // Each variable leaves the later ones their share of the time.
      int left = variables.size() - i;
      Duration reserve = call.remaining().dividedBy(left).multipliedBy(left - 1L);
      Outcome outcome =
          variable.signal().samples().stream(
              range, 0, variable.trace(), Progress.of(call, range, i, variables.size(), reserve));
      outcomes.add(i == 0 ? outcome.orTimeout() : outcome);
      long until =
          outcome.end() == Outcome.End.EXHAUSTED
              ? Math.min(range.end(), Ticks.of(clock.instant()))
              : outcome.reached().time();
      lines.add(
          variable.line(
              names.get(i), range.start(), until, outcome.end() == Outcome.End.EXHAUSTED));
      series.add(series(variable, lines.get(i)));
    }

    TimeRange axis = axis(range, lines);
    call.attachImage(new Chart(axis).png(Panels.of(variables, lines, limits)), "image/png");
    long count = series.stream().mapToLong(Series::count).sum();
    ObjectNode continuation =
        outcomes.stream()
            .flatMap(outcome -> outcome.resumable().stream())
            .map(Position::time)
            .min(Long::compare)
            .filter(time -> time > range.start())
            .map(
                time ->
                    Json.object()
                        .put("start_time", Ticks.text(time))
                        .put("end_time", Ticks.text(range.end())))
            .orElse(null);
    Optional<String> note =
        outcomes.stream()
            .flatMap(outcome -> Completeness.note(outcome).stream())
            .findFirst()
            .or(
                () ->
                    count == 0
                        ? Optional.of(variables.get(0).signal().samples().emptyNote(range))
                        : Optional.empty())
            .or(
                () ->
                    Optional.of(
                            "The samples fill only a small part of the range, so the time axis shows that part.")
                        .filter(unused -> !axis.equals(range)));
    return new Result(
        Ticks.text(axis.start()),
        Ticks.text(axis.end()),
        series,
        Origin.of(signals),
        gaps,
        Completeness.of(outcomes, count, continuation),
        note);
  }

  /** The range, unless the data would be a sliver of it. */
  private static TimeRange axis(TimeRange range, List<Panel.Line> lines) {
    LongSummaryStatistics times =
        lines.stream()
            .flatMap(line -> line.points().stream())
            .mapToLong(Trace.Point::time)
            .summaryStatistics();
    long extent = times.getCount() == 0 ? 0 : times.getMax() - times.getMin();
    return extent > 0 && extent < range.length() / 10
        ? new TimeRange(times.getMin(), times.getMax())
        : range;
  }

  private static Series series(Plotted variable, Panel.Line line) {
    Signal signal = variable.signal();
    Trace trace = variable.trace();
    Function<DataValue, Extreme> extreme =
        sample -> new Extreme(signal.json(sample.value()), Ticks.text(Ticks.of(sample)));
    return new Series(
        signal.address(),
        line.name(),
        signal.unit().orElse(null),
        trace.count(),
        trace.badCount(),
        trace.uncertainCount(),
        line.stepped(),
        trace.minimum().map(extreme).orElse(null),
        trace.maximum().map(extreme).orElse(null));
  }
}
