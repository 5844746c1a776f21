package io.github.opcuamcp.history.internal.correlate;

import com.google.common.collect.RangeSet;
import com.google.common.math.LongMath;
import io.github.opcuamcp.core.signal.Signal;
import io.github.opcuamcp.core.signal.Signals;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.core.signal.TimeRange;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.SnakeCase;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.history.internal.reply.Completeness;
import io.github.opcuamcp.history.internal.reply.Counts;
import io.github.opcuamcp.history.internal.reply.GapRecord;
import io.github.opcuamcp.history.internal.reply.Usual;
import io.github.opcuamcp.history.internal.timeline.SignalArgument;
import io.github.opcuamcp.history.internal.timeline.Spans;
import jakarta.inject.Inject;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The tool {@code correlate_history}. */
public final class CorrelateHistory
    implements Tool<CorrelateHistory.Arguments, CorrelateHistory.Result> {
  private static final int MOST_POINTS = 8192;

  @SnakeCase
  record Arguments(
      @Doc("The supposed cause.") SignalArgument a,
      @Doc("The effect.") SignalArgument b,
      @Doc(Usual.START) Instant startTime,
      @Doc(Usual.END) Optional<Instant> endTime,
      @Doc("Default: an eighth of the range.") Optional<Double> maxLagSeconds,
      @Doc(Usual.SOURCE) @Default("auto") String source,
      @Doc(Usual.SESSION) Optional<String> sessionName) {
    Arguments {
      Counts.notNegative("max_lag_seconds", maxLagSeconds.orElse(0.0), "3600");
    }
  }

  @SnakeCase
  record Result(
      @Doc("Pearson's, at the lag where it is farthest from 0.") double coefficient,
      @Doc("Positive when b follows a.") double lagSeconds,
      @Doc("Allows for autocorrelation and for the search over lags.") boolean significant,
      double pValue,
      @Doc("How many independent pairs the data are worth.") long effectiveSamples,
      @Doc("The lag is no finer than this.") double stepSeconds,
      @Doc("As searched, to both sides.") double maxLagSeconds,
      @Doc("The time in which both had a Good value.") double knownSeconds,
      String source,
      List<GapRecord> gaps,
      Completeness completeness,
      String note) {}

  private final Signals histories;
  private final Clock clock;

  @Inject
  CorrelateHistory(Signals histories, Clock clock) {
    this.histories = histories;
    this.clock = clock;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
            "correlate_history",
            "Correlate two signals",
            "Tells whether b follows a, how closely and how much later.")
        .withTimeout(Usual.LONG_READ);
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    TimeRange range =
        TimeRange.of(Optional.of(arguments.startTime()), arguments.endTime(), clock).forward();
    long now = Ticks.of(clock.instant());
    var query = new Signals.Query(arguments.source(), range, call);
    Signal first = histories.signal(arguments.a().on(arguments.sessionName()), "a", query);
    Signal second = histories.signal(arguments.b().on(arguments.sessionName()), "b", query);
    var a = new Sampled(first, "a", range, now, call);
    var b = new Sampled(second, "b", range, now, call);
    RangeSet<Long> known = Spans.both(a.coverage().known(), b.coverage().known());
    if (known.isEmpty()) {
      throw tooFew();
    }
    long start = known.span().lowerEndpoint();
    long length = known.span().upperEndpoint() - start;
    long fine =
        Math.max(
            1,
            Math.min(Math.min(a.spacing(), b.spacing()), length / (2 * Correlation.FEWEST_PAIRS)));
    long step = fine * LongMath.divide(length, fine * MOST_POINTS, RoundingMode.CEILING);
    int count = (int) LongMath.divide(length, step, RoundingMode.CEILING);
    double wanted =
        arguments
            .maxLagSeconds()
            .map(seconds -> seconds * Ticks.PER_SECOND / step)
            .orElse(count / 8.0);
    int maxLag = (int) Math.min(wanted, count / 3.0);
    double[] x = a.grid(start, step, count, "a");
    double[] y = b.grid(start, step, count, "b");
    if (Math.max(a.pass().count(), b.pass().count()) < Correlation.FEWEST_PAIRS) {
      throw tooFew();
    }
    Correlation found = Correlation.of(x, y, maxLag).orElseThrow(CorrelateHistory::tooFew);

    return new Result(
        Math.rint(found.coefficient() * 1e4) / 1e4,
        Ticks.seconds(found.lag() * step),
        found.isSignificant(),
        new BigDecimal(found.chance(), new MathContext(2)).doubleValue(),
        Math.round(found.independent()),
        Ticks.seconds(step),
        Ticks.seconds(maxLag * step),
        Spans.seconds(known),
        Signals.sourceOf(List.of(first, second)),
        GapRecord.of(Stream.of(a, b).flatMap(each -> each.coverage().gaps().stream()).toList()),
        Completeness.of(List.of(a.pass().outcome(), b.pass().outcome()), found.pairs(), null),
        (found.isSignificant()
                ? "A correlation is not proof of cause: both may follow a third signal, such as the line's stops."
                : "Unrelated signals that move as slowly as these often agree this well, so the lag means nothing; a longer range may tell.")
            + (wanted > count / 3.0
                ? " Lags beyond a third of the time with data were not searched."
                : "")
            + (maxLag > 0 && Math.abs(found.lag()) == maxLag
                ? " The best lag is the largest that was searched, so the true one may lie beyond."
                : ""));
  }

  private static ToolException tooFew() {
    return new ToolException(
            ErrorKind.INVALID_ARGUMENT,
            "a and b have too few samples at times when both are Good and move; "
                + Correlation.FEWEST_PAIRS
                + " are needed.")
        .withHint("Ask for a longer range.");
  }
}
