package io.github.opcuamcp.history.internal.periods;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.SignalRef;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.internal.platform.reply.ReplyRoom;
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
import io.github.opcuamcp.history.internal.reply.Counts;
import io.github.opcuamcp.history.internal.reply.GapRecord;
import io.github.opcuamcp.history.internal.series.Named;
import io.github.opcuamcp.history.internal.series.Reading;
import io.github.opcuamcp.history.internal.series.Spans;
import io.github.opcuamcp.history.internal.series.Stretches;
import io.github.opcuamcp.history.internal.series.Views;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** The tool {@code find_periods}. */
public final class FindPeriods implements Tool<FindPeriods.Arguments, FindPeriods.Result> {
  private static final int MOST_PERIODS = 60;

  @SnakeCase
  record Arguments(
      @Doc("All must hold.") @Size(min = 1, max = 16) List<Condition> conditions,
      @Doc(Archives.START_DOC) Instant startTime,
      @Doc(Archives.END_DOC) Optional<Instant> endTime,
      @Doc("Shortest period.") Optional<Double> minSeconds,
      @Doc(Origin.DOC) @Default("auto") Origin source,
      @Doc(Archives.SESSION_DOC) Optional<String> sessionName) {
    Arguments {
      Counts.notNegative("min_seconds", minSeconds.orElse(0.0), "60");
    }
  }

  @SnakeCase
  record Condition(
      @Doc("A variable.") NodeAddress nodeId,
      @Doc("Its server.") Optional<String> sessionName,
      @Doc("Exclusive.") Optional<Double> above,
      @Doc("Exclusive.") Optional<Double> below,
      @Doc("A label, or a value as text.") Optional<String> equals,
      @Doc("Is set; from 0.") Optional<Integer> bit) {
    Condition {
      boolean limited = above.isPresent() || below.isPresent();
      if (limited == (equals.isPresent() || bit.isPresent())) {
        throw ToolException.invalidArgument(
            "conditions", "each need one test: above, below or both; or equals; or bit");
      } else if (above.isPresent() && below.isPresent() && above.get() >= below.get()) {
        throw ToolException.invalidArgument(
                "conditions",
                "cannot hold: no value is above " + above.get() + " and below " + below.get())
            .withHint("For the times outside a band, use summarize_history with low and high.");
      }
    }
  }

  @SnakeCase
  record Result(
      @Doc("The first ones; count and total_seconds cover all.") List<Period> periods,
      int count,
      double totalSeconds,
      @Nullable Period longest,
      @Doc("The time in which every variable had a Good value.") double knownSeconds,
      String source,
      List<GapRecord> gaps,
      Completeness completeness,
      Optional<String> note) {}

  record Period(
      String start,
      String end,
      double seconds,
      @Doc("True if it touches a gap or an end of the range, and so may have been longer.")
          Optional<Boolean> cut) {}

  private final Histories histories;
  private final Clock clock;

  @Inject
  FindPeriods(Histories histories, Clock clock) {
    this.histories = histories;
    this.clock = clock;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
            "find_periods",
            "Find when conditions held",
            "Finds when, how often and how long conditions on variables held together.")
        .withTimeout(Archives.LONG_READ);
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    TimeRange range =
        TimeRange.of(Optional.of(arguments.startTime()), arguments.endTime(), clock).forward();
    long now = Ticks.of(clock.instant());
    List<Signal> signals = new ArrayList<>();
    List<Predicate<Variant>> tests = new ArrayList<>();
    for (Condition condition : arguments.conditions()) {
      String at = "conditions[" + signals.size() + "].";
      Signal whole =
          histories.describe(
              new SignalRef(condition.sessionName().or(arguments::sessionName), condition.nodeId()),
              arguments.source(),
              at + "node_id",
              call);
      Signal signal = condition.bit().map(bit -> Views.bit(whole, bit, at + "bit")).orElse(whole);
      signals.add(signal);
      tests.add(test(condition, signal, at));
    }
    RangeSet<Long> held =
        TreeRangeSet.create(List.of(Range.closedOpen(range.start(), range.end())));
    RangeSet<Long> known = held;
    List<Stretches.Coverage> passes = new ArrayList<>();
    for (int i = 0; i < signals.size(); i++) {
      var spans = new Spans();
      Predicate<Variant> test = tests.get(i);
      passes.add(
          Stretches.read(
              signals.get(i),
              range,
              now,
              call,
              (value, from, to) -> {
                if (test.test(value)) {
                  spans.add(from, to);
                }
              }));
      held = Spans.both(held, spans.set());
      known = Spans.both(known, passes.get(i).known());
    }
    long least = Math.round(arguments.minSeconds().orElse(0.0) * Ticks.PER_SECOND);
    List<Range<Long>> found =
        held.asRanges().stream().filter(span -> length(span) >= least).toList();
    RangeSet<Long> covered = known;
    List<GapRecord> gaps =
        GapRecord.of(passes.stream().flatMap(pass -> pass.gaps().stream()).toList());
    List<Period> periods =
        new ReplyRoom(call, 900L + call.sizeOf(gaps))
            .fit(found.stream().limit(MOST_PERIODS).map(span -> period(span, covered)).toList());
    return new Result(
        periods,
        found.size(),
        Ticks.seconds(found.stream().mapToLong(FindPeriods::length).sum()),
        found.stream()
            .max(Comparator.comparingLong(FindPeriods::length))
            .map(span -> period(span, covered))
            .orElse(null),
        Spans.seconds(known),
        Origin.of(signals),
        gaps,
        Completeness.of(
            passes.stream().map(Stretches.Coverage::outcome).toList(), periods.size(), null),
        known.isEmpty()
            ? Optional.of(
                "At no time in the range did every variable have a Good value, so it is not known whether the conditions held.")
            : periods.size() < found.size()
                ? Optional.of(
                    "Only the first "
                        + periods.size()
                        + " periods are listed; the next begins at "
                        + Ticks.text(found.get(periods.size()).lowerEndpoint())
                        + ".")
                : Optional.empty());
  }

  private static Predicate<Variant> test(Condition condition, Signal signal, String at) {
    if (condition.above().isEmpty() && condition.below().isEmpty()) {
      return Named.anyOf(signal, List.of(condition.equals().orElse("true")), at + "equals");
    }
    var unused =
        Reading.NUMBER.apply(signal, at + (condition.above().isPresent() ? "above" : "below"));
    var floor = new Limits(Optional.empty(), condition.above());
    var ceiling = new Limits(condition.below(), Optional.empty());
    return value ->
        value.value() instanceof Number number
            && (!floor.any() || floor.side(number) > 0)
            && (!ceiling.any() || ceiling.side(number) < 0);
  }

  private static long length(Range<Long> span) {
    return span.upperEndpoint() - span.lowerEndpoint();
  }

  private static Period period(Range<Long> span, RangeSet<Long> known) {
    boolean whole =
        known.contains(span.lowerEndpoint() - 1) && known.contains(span.upperEndpoint());
    return new Period(
        Ticks.text(span.lowerEndpoint()),
        Ticks.text(span.upperEndpoint()),
        Ticks.seconds(length(span)),
        whole ? Optional.empty() : Optional.of(true));
  }
}
