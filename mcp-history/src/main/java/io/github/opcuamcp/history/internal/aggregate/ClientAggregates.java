package io.github.opcuamcp.history.internal.aggregate;

import com.google.common.collect.Lists;
import io.github.opcuamcp.core.internal.platform.history.Meaning;
import io.github.opcuamcp.core.internal.platform.history.Outcome;
import io.github.opcuamcp.core.internal.platform.history.Position;
import io.github.opcuamcp.core.internal.platform.history.Samples;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.Sink;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.history.internal.archive.Origin;
import io.github.opcuamcp.history.internal.scan.Progress;
import io.github.opcuamcp.history.internal.series.Counter;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;

/** Computes an aggregate from raw samples. */
final class ClientAggregates {
  private ClientAggregates() {}

  static Computed read(
      Signal signal, ClientFunction function, Intervals intervals, long now, ToolCall call) {
    TimeRange range = intervals.range().forward();
    Meaning.Kind kind = signal.meaning().kind();
    boolean numeric =
        kind == Meaning.Kind.NUMBER
            || (kind == Meaning.Kind.ENUMERATION && function.needsNumbers());
    if (function.needsNumbers() && !numeric) {
      throw ToolException.invalidArgument(
              "aggregate_function",
              function.standardName() + " needs a variable that holds one number")
          .withStatusCode("BadAggregateInvalidInputs")
          .withHint(
              "Count, Start, End, Interpolative and PercentGood work on any variable, and summarize_history gives the time in each state.");
    }
    var aggregator =
        new Aggregator(
            function, intervals, signal.configuration(), numeric, Origin.isRecording(signal));
    Consumer<DataValue> feed = sample -> aggregator.accept(sample, Ticks.of(sample));
    Samples samples = signal.samples();
    // Two, since sloped extrapolation needs them where the range lies past the archive's end.
    Lists.reverse(samples.before(range.start(), aggregator::isUsable, 2)).forEach(feed);
    List<DataValue> following = samples.after(range.end(), now, aggregator::isUsable);
    Set<Counter.Step> steps = EnumSet.noneOf(Counter.Step.class);
    var counter = new Counter(rise -> steps.add(rise.step()));
    Sink<DataValue> sink =
        function != ClientFunction.DELTA
            ? aggregator
            : (sample, time) -> {
              aggregator.accept(sample, time);
              counter.accept(sample, time);
            };
    Outcome outcome = samples.stream(range, 0, sink, Progress.of(call, range));
    if (outcome.end() == Outcome.End.EXHAUSTED) {
      following.forEach(feed);
      aggregator.holdUntil(Math.min(now, range.end()));
      aggregator.finish();
    }
    List<DataValue> values = aggregator.results();
    return new Computed(
        values,
        new Outcome(
            outcome.end(),
            new Position(intervals.boundary(values.size()), 0),
            !values.isEmpty(),
            outcome.ordered(),
            outcome.dropped(),
            values.size() < intervals.count()),
        steps.contains(Counter.Step.WRAP));
  }
}
