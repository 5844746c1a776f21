package io.github.opcuamcp.history.internal.plot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.chart.Fonts;
import io.github.opcuamcp.core.internal.platform.history.Meaning;
import io.github.opcuamcp.core.internal.platform.history.Outcome;
import io.github.opcuamcp.core.internal.platform.history.Position;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.SignalRef;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.internal.platform.history.Watch;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.PlantTime;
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
import io.github.opcuamcp.history.internal.reply.OutputFiles;
import io.github.opcuamcp.history.internal.scan.Progress;
import io.github.opcuamcp.history.internal.series.Reading;
import io.github.opcuamcp.history.internal.series.SignalArgument;
import io.github.opcuamcp.history.internal.series.Views;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.jspecify.annotations.Nullable;

/** The tool {@code plot_history}. */
public final class PlotHistory implements Tool<PlotHistory.Arguments, PlotHistory.Result> {
  private static final int MOST = 8;

  @SnakeCase
  record Arguments(
      @Doc("Variables.") @Size(min = 1, max = MOST) Optional<List<NodeAddress>> nodeIds,
      @Doc("Or on several servers.") @Size(min = 1, max = MOST)
          Optional<List<SignalArgument>> signals,
      @Doc(Archives.START_DOC) Instant startTime,
      @Doc(Archives.END_DOC) Optional<Instant> endTime,
      @Doc("A limit line.") Optional<Double> low,
      @Doc("Another.") Optional<Double> high,
      @Doc("counter draws the increase.") Optional<Reading> as,
      @Doc("Mark events from this severity.") Optional<Integer> markEvents,
      @Doc("Also save as a new PNG file.") Optional<String> outputPath,
      @Doc(Origin.DOC) @Default("auto") Origin source,
      @Doc(Archives.SESSION_DOC) Optional<String> sessionName) {
    Arguments {
      int count = nodeIds.map(List::size).orElse(0) + signals.map(List::size).orElse(0);
      if (count == 0 || count > MOST) {
        throw ToolException.invalidArgument(
            "node_ids",
            count == 0
                ? "is required, unless signals is given"
                : "and signals must have at most " + MOST + " items together");
      }
    }

    List<SignalRef> variables() {
      return Stream.concat(
              nodeIds.orElse(List.of()).stream().map(node -> new SignalRef(sessionName, node)),
              signals.orElse(List.of()).stream().map(signal -> signal.on(sessionName)))
          .distinct()
          .toList();
    }
  }

  @SnakeCase
  record Result(
      @Doc("Where the time axis begins.") String startTime,
      String endTime,
      List<Series> series,
      Optional<List<Marks.Mark>> events,
      Optional<String> outputPath,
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
  private final OutputFiles files;
  private final Optional<ZoneId> zone;
  private final Clock clock;

  @Inject
  PlotHistory(Histories histories, OutputFiles files, PlantTime time) {
    this.histories = histories;
    this.files = files;
    this.zone = time.zone();
    this.clock = time.clock();
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
            "plot_history",
            "Plot history",
            "Draws up to 8 variables over any range as a PNG, a panel for each unit. Take figures from summarize_history.")
        .withTimeout(Archives.LONG_READ);
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    var limits = new Limits(arguments.low(), arguments.high());
    TimeRange range =
        TimeRange.of(Optional.of(arguments.startTime()), arguments.endTime(), clock).forward();
    Fonts.require("fonts_missing", "summarize_history and the other tools work without fonts.");

    arguments.outputPath().ifPresent(path -> files.check(spec().name(), path, call));
    List<Plotted> variables =
        arguments.variables().stream()
            .map(variable -> Plotted.prepare(signal(variable, arguments, range, call), range))
            .toList();
    Optional<Marks> marks = arguments.markEvents().map(Marks::new);
    List<Outcome> outcomes = new ArrayList<>();
    Optional<Outcome> marked =
        marks.map(
            sink ->
                histories
                    .events(
                        new SignalRef(
                            arguments.variables().get(0).server(), NodeAddress.of(NodeIds.Server)),
                        arguments.source(),
                        call)
                    .stream(range, 0, sink, Watch.NONE));
    if (limits.any() && variables.stream().noneMatch(Plotted::isMeasurement)) {
      throw ToolException.invalidArgument(
          limits.low().isPresent() ? "low" : "high",
          "applies to measurements, and these variables hold states");
    }

    List<Signal> signals = variables.stream().map(Plotted::signal).toList();
    List<GapRecord> gaps = GapRecord.ofAll(signals, range);
    List<String> names = Panels.names(variables);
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
    marked.ifPresent(outcomes::add);
    byte[] png =
        new Chart(axis, zone, marks.map(Marks::marks).orElse(List.of()))
            .png(Panels.of(variables, lines, limits));
    call.attachImage(png, "image/png");
    Optional<String> saved =
        arguments
            .outputPath()
            .map(path -> files.write(path, call, out -> out.write(png)).filePath());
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
                        .filter(unused -> !axis.equals(range)))
            .or(() -> marks.flatMap(Marks::note));
    return new Result(
        Ticks.text(axis.start()),
        Ticks.text(axis.end()),
        series,
        marks.map(Marks::marks),
        saved,
        Origin.of(signals),
        gaps,
        Completeness.of(outcomes, count, continuation),
        note);
  }

  /** {@code as} applies to the variables that hold plain numbers. */
  private Signal signal(SignalRef variable, Arguments arguments, TimeRange range, ToolCall call) {
    Signal signal =
        histories.describe(
            variable,
            arguments.source(),
            arguments.nodeIds().isPresent() ? "node_ids" : "signals",
            call);
    Reading as = arguments.as().orElse(null);
    if (as == null
        || (as == Reading.COUNTER
            && signal.meaning().kind() != Meaning.Kind.NUMBER
            && arguments.variables().size() > 1)) {
      return signal;
    }
    return as == Reading.COUNTER
        ? Views.increase(as.apply(signal, "as"), range.start())
        : as.apply(signal, "as");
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
