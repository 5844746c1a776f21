package io.github.opcuamcp.history.internal.summary;

import com.fasterxml.jackson.databind.node.NullNode;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.history.internal.archive.Origin;
import io.github.opcuamcp.history.internal.reply.Completeness;
import io.github.opcuamcp.history.internal.reply.GapRecord;
import io.github.opcuamcp.history.internal.series.Counter;
import io.github.opcuamcp.history.internal.series.Reading;
import io.github.opcuamcp.history.internal.series.Stretches;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** How much a counter counted. */
final class CounterAnalysis {
  private static final int MOST_FALLS = 20;

  private final Signal signal;
  private final TimeRange range;
  private final Optional<Slices> slices;
  private final Capped<Summary.Fall> falls = new Capped<>();
  private final Multiset<Counter.Step> steps = EnumMultiset.create(Counter.Step.class);
  private Counter.Step previous = Counter.Step.RETURN;
  private double increase;
  private double inGaps;
  private long goodCount;
  private @Nullable DataValue atStart;
  private @Nullable DataValue first;
  private @Nullable DataValue last;

  CounterAnalysis(Signal signal, TimeRange range, Optional<Slices> slices) {
    this.signal = signal;
    this.range = range;
    this.slices = slices;
  }

  private void add(Counter.Rise rise) {
    // What was counted in a gap that began before the range may lie outside it.
    if (rise.time() <= range.start() || rise.unknownSince() < range.start()) {
      return;
    }
    increase += rise.amount();
    inGaps += rise.crossesGap() ? rise.amount() : 0;
    if (rise.step() == Counter.Step.RETURN) {
      steps.remove(previous);
    }
    previous = rise.step();
    steps.add(rise.step());
    slices.ifPresent(parts -> parts.counted(rise));
    if (rise.step() != Counter.Step.RISE) {
      falls.add(
          () ->
              new Summary.Fall(
                  Ticks.text(rise.time()),
                  rise.step(),
                  signal.json(new Variant(rise.before())),
                  signal.json(new Variant(rise.after()))));
    }
  }

  private void note(DataValue sample, long time) {
    boolean good = sample.statusCode().isGood() && sample.value().isNotNull();
    if (time <= range.start()) {
      atStart = good ? sample : null;
    }
    if (good && time >= range.start() && time < range.end()) {
      goodCount++;
      first = first == null ? sample : first;
      last = sample;
    }
  }

  private Summary.@Nullable Reading reading(@Nullable DataValue sample) {
    return sample == null ? null : Summary.Reading.of(signal, sample);
  }

  Summary read(long now, ToolCall call) {
    var counter = new Counter(this::add);
    // A counter stands still while its machine does, so it is read as a state, which holds.
    Stretches.Coverage coverage =
        Stretches.read(
            Reading.STATE.apply(signal, "as"),
            range,
            now,
            call,
            (value, from, to) -> slices.ifPresent(parts -> parts.held(value, from, to)),
            (sample, time) -> {
              note(sample, time);
              counter.accept(sample, time);
            });
    int doubtful = steps.count(Counter.Step.DOUBTFUL);
    if (doubtful > 2 && 4 * doubtful > steps.count(Counter.Step.RISE)) {
      throw ToolException.invalidArgument(
              "as",
              "is counter, but this variable fell "
                  + doubtful
                  + " times without a wrap or a reset, so it does not count up")
          .withHint("Leave as out to summarize it as a number.");
    }
    boolean unknown = coverage.known().isEmpty();
    List<GapRecord> gaps = GapRecord.of(coverage.gaps());
    return new Summary.OfCounter(
        unknown ? NullNode.getInstance() : Counter.json(increase),
        steps.count(Counter.Step.WRAP),
        steps.count(Counter.Step.RESET),
        doubtful,
        falls.first(MOST_FALLS),
        Counter.json(inGaps),
        slices.map(parts -> parts.intervals(signal, true)),
        coverage.count(),
        goodCount,
        reading(atStart),
        reading(first),
        reading(last),
        gaps.stream()
            .map(
                gap ->
                    new Summary.Gap(gap.start(), gap.end(), "BadNoData", Optional.of(gap.cause())))
            .toList(),
        coverage.gaps().size(),
        signal.unit().orElse(null),
        Origin.of(signal),
        Completeness.of(
            List.of(coverage.outcome()),
            coverage.count(),
            coverage
                .outcome()
                .resumable()
                .map(position -> Completeness.continuation(position, range))
                .orElse(null)),
        Summary.note(
            List.of(),
            List.of(
                Completeness.note(coverage.outcome()),
                Optional.of("The counter had no Good value in the range.")
                    .filter(unused -> unknown),
                Optional.of("A doubtful fall fits neither a wrap nor a reset, and adds nothing.")
                    .filter(unused -> doubtful > 0),
                Optional.of(
                        "A fall that the counter went straight back from is no reset, and its return is no count.")
                    .filter(unused -> steps.contains(Counter.Step.RETURN)),
                Optional.of("A reset hides what was counted between it and the sample before.")
                    .filter(unused -> steps.contains(Counter.Step.RESET)),
                Optional.of(
                        "A rise across a gap has no known time: it is in increase, and in an interval only if the whole gap is.")
                    .filter(unused -> inGaps > 0),
                falls.cutNote("falls", MOST_FALLS))));
  }
}
