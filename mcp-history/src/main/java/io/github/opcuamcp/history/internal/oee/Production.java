package io.github.opcuamcp.history.internal.oee;

import com.google.common.collect.RangeSet;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.history.internal.timeline.Spans;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a machine did, from which OEE follows for any part of the known time. Any two of the
 * counters give the third.
 */
record Production(
    RangeSet<Long> running,
    RangeSet<Long> stopped,
    RangeSet<Long> planned,
    Optional<Parts> totals,
    Optional<Parts> goods,
    Optional<Parts> rejects,
    Optional<Double> idealCycle) {
  /** A figure that the inputs do not give is null. */
  record Figures(
      double run,
      double busy,
      double pause,
      @Nullable Double total,
      @Nullable Double good,
      @Nullable Double bad,
      @Nullable Double cycle) {
    @Nullable Double ideal() {
      return total == null || cycle == null ? null : total * cycle;
    }

    @Nullable Double availability() {
      return ratio(run, busy);
    }

    @Nullable Double performance() {
      return ratio(ideal(), run);
    }

    @Nullable Double quality() {
      return ratio(good, total);
    }

    /** A machine that made nothing has no quality, and still an OEE of 0. */
    @Nullable Double oee() {
      return good == null || cycle == null || (run == 0 && good > 0)
          ? null
          : ratio(good * cycle, busy);
    }

    private static @Nullable Double ratio(@Nullable Double part, @Nullable Double whole) {
      return part == null || whole == null || whole == 0 ? null : part / whole;
    }
  }

  Figures during(RangeSet<Long> known) {
    Function<Optional<Parts>, Optional<Double>> count =
        counter -> counter.filter(unused -> !known.isEmpty()).map(parts -> parts.within(known));
    Optional<Double> all = count.apply(totals);
    Optional<Double> good = count.apply(goods);
    Optional<Double> bad = count.apply(rejects);
    Optional<Double> total = all.or(() -> good.flatMap(sound -> bad.map(rest -> sound + rest)));
    double run = seconds(running, known);
    return new Figures(
        run,
        run + seconds(stopped, known),
        seconds(planned, known),
        total.orElse(null),
        good.or(() -> total.flatMap(whole -> bad.map(rest -> whole - rest)))
            .filter(sound -> sound >= 0 && sound <= total.orElse(sound))
            .orElse(null),
        bad.or(
                () ->
                    total
                        .flatMap(whole -> good.map(sound -> whole - sound))
                        .filter(rest -> rest >= 0))
            .orElse(null),
        idealCycle.orElse(null));
  }

  static double seconds(RangeSet<Long> spans, RangeSet<Long> within) {
    return Ticks.seconds(
        within.asRanges().stream().mapToLong(part -> Spans.ticks(spans.subRangeSet(part))).sum());
  }
}
