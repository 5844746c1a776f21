package io.github.opcuamcp.history.internal.summary;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.Meaning;
import io.github.opcuamcp.core.internal.platform.history.Outcome;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.SignalRef;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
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
import io.github.opcuamcp.history.internal.reply.Counts;
import io.github.opcuamcp.history.internal.scan.Progress;
import io.github.opcuamcp.history.internal.series.Reading;
import io.github.opcuamcp.history.internal.series.Views;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The tool {@code summarize_history}. */
public final class SummarizeHistory implements Tool<SummarizeHistory.Arguments, Summary> {
  @SnakeCase
  record Arguments(
      @Doc("A variable.") NodeAddress nodeId,
      @Doc(Archives.START_DOC) Instant startTime,
      @Doc(Archives.END_DOC) Optional<Instant> endTime,
      @Doc("Report times below it.") Optional<Double> low,
      @Doc("Report times above it.") Optional<Double> high,
      @Doc("Default: by its type.") Optional<Reading> as,
      @Doc("One bit of a word, from 0.") Optional<Integer> bit,
      @Doc("Also by interval.") Optional<Double> everySeconds,
      @Doc(Counts.SKIP_DOC) @Default("0") int skip,
      @Doc(Origin.DOC) @Default("auto") Origin source,
      @Doc(Archives.SESSION_DOC) Optional<String> sessionName) {
    Arguments {
      Counts.notNegative("skip", skip, "0");
      if (bit.isPresent() && as.orElse(Reading.STATE) != Reading.STATE) {
        throw ToolException.invalidArgument(
            "as", "must be left out with bit, which reads as a Boolean");
      } else if (as.equals(Optional.of(Reading.COUNTER)) && (low.isPresent() || high.isPresent())) {
        throw ToolException.invalidArgument(
            low.isPresent() ? "low" : "high", "applies to measurements, and not to a counter");
      }
    }
  }

  private final Histories histories;
  private final Clock clock;

  @Inject
  SummarizeHistory(Histories histories, Clock clock) {
    this.histories = histories;
    this.clock = clock;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
            "summarize_history",
            "Summarize a variable's history",
            "Start here for what one variable did over any range. A number: extremes, means, gaps, excursions. A state: changes and time in each. A counter: its increase across wraps and resets.")
        .withTimeout(Archives.LONG_READ);
  }

  @Override
  public Summary call(Arguments arguments, ToolCall call) {
    var limits = new Limits(arguments.low(), arguments.high());
    TimeRange range =
        TimeRange.of(Optional.of(arguments.startTime()), arguments.endTime(), clock).forward();
    Signal stored =
        histories.describe(
            new SignalRef(arguments.sessionName(), arguments.nodeId()),
            arguments.source(),
            "node_id",
            call);
    Signal signal =
        arguments
            .bit()
            .map(bit -> Views.bit(stored, bit, "bit"))
            .or(() -> arguments.as().map(as -> as.apply(stored, "as")))
            .orElse(stored);
    Meaning meaning = signal.meaning();
    Optional<Slices> slices =
        arguments
            .everySeconds()
            .map(seconds -> new Slices(range, seconds, meaning.kind() != Meaning.Kind.NUMBER));
    if (arguments.as().equals(Optional.of(Reading.COUNTER))) {
      return new CounterAnalysis(signal, range, slices).read(Ticks.of(clock.instant()), call);
    }
    Timeline.Analysis analysis = analysis(signal, meaning, range, limits);
    var timeline = new Timeline(signal, range, arguments.skip(), analysis, slices);
    Outcome outcome = signal.samples().stream(range, 0, timeline, Progress.of(call, range));
    if (outcome.end() == Outcome.End.DEADLINE && timeline.count() == 0) {
      throw Outcome.timeout();
    }

    List<String> notes = new ArrayList<>();
    Completeness.note(outcome).ifPresent(notes::add);
    long until = Math.min(range.end(), Ticks.of(clock.instant()));
    if (outcome.end() != Outcome.End.EXHAUSTED) {
      until = timeline.reached();
      notes.add("This covers the range only up to " + Ticks.text(until) + ".");
    } else {
      OptionalLong stopped =
          meaning.kind() == Meaning.Kind.NUMBER && !Origin.isRecording(signal)
              ? timeline.fellSilentBefore(until)
              : OptionalLong.empty();
      if (stopped.isPresent()) {
        until = timeline.reached();
        notes.add(
            (timeline.count() == 0 ? "The range holds no samples. " : "")
                + "The samples stop at "
                + Ticks.text(stopped.getAsLong())
                + ", and the time after that is not counted.");
      } else if (timeline.count() == 0) {
        notes.add(signal.samples().emptyNote(range));
      }
    }
    timeline.finish(until);

    Completeness completeness =
        Completeness.of(
            List.of(outcome),
            timeline.count(),
            outcome
                .resumable()
                .map(position -> Completeness.continuation(position, range))
                .orElse(null));
    for (int cap = Capped.MAX_ITEMS; ; cap /= 2) {
      Summary summary = analysis.summary(timeline, cap, completeness, notes);
      if (cap == 0 || call.sizeOf(summary) <= call.replyBudget()) {
        return summary;
      }
    }
  }

  private static Timeline.Analysis analysis(
      Signal signal, Meaning meaning, TimeRange range, Limits limits) {
    if (meaning.kind() == Meaning.Kind.NUMBER) {
      return new NumberAnalysis(signal, limits);
    } else if (meaning.kind() == Meaning.Kind.OTHER) {
      throw ToolException.invalidArgument(
              "node_id",
              "must hold a single number, Boolean, enumeration or text; "
                  + Json.excerpt(signal.address().toString())
                  + " holds "
                  + (signal.valueRank() >= 0 ? "an array" : "another type"))
          .withHint("read_opcua_history and export_history take values of any type.");
    } else if (limits.any()) {
      throw ToolException.invalidArgument(
              limits.low().isPresent() ? "low" : "high",
              "applies to measurements, and this variable holds states")
          .withHint("Leave low and high out to get the time in each state.");
    }
    return new StateAnalysis(signal, range);
  }
}
