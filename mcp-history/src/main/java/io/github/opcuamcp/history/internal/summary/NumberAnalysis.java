package io.github.opcuamcp.history.internal.summary;

import static java.util.Objects.requireNonNull;

import com.google.common.math.StatsAccumulator;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.history.internal.archive.Limits;
import io.github.opcuamcp.history.internal.archive.Numbers;
import io.github.opcuamcp.history.internal.archive.Origin;
import io.github.opcuamcp.history.internal.reply.Completeness;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** Statistics and excursions of a measurement. */
final class NumberAnalysis implements Timeline.Analysis {
  private final Signal signal;
  private final Limits limits;
  private final StatsAccumulator statistics = new StatsAccumulator();
  private final Capped<Summary.Excursion> excursions = new Capped<>();
  private @Nullable DataValue minimum;
  private @Nullable DataValue maximum;
  private double least = Double.POSITIVE_INFINITY;
  private double greatest = Double.NEGATIVE_INFINITY;
  private double current;
  private double area;
  private long heldTicks;

  private int side;
  private long excursionStart;
  private long excursionTicks;
  private Number peak = 0;
  private long peakTime;

  NumberAnalysis(Signal signal, Limits limits) {
    this.signal = signal;
    this.limits = limits;
  }

  @Override
  public boolean accepts(@Nullable Object value) {
    return value instanceof Number number && Double.isFinite(number.doubleValue());
  }

  private static Number number(DataValue sample) {
    return (Number) requireNonNull(sample.value().value());
  }

  @Override
  public void begin(DataValue sample, long time, boolean inRange) {
    Number value = number(sample);
    current = value.doubleValue();
    if (inRange) {
      statistics.add(current);
      // The doubles settle most samples; 64-bit integers that round alike need the exact test.
      if (current <= least && (minimum == null || Numbers.compare(value, number(minimum)) < 0)) {
        minimum = sample;
        least = current;
      }
      if (current >= greatest && (maximum == null || Numbers.compare(value, number(maximum)) > 0)) {
        maximum = sample;
        greatest = current;
      }
    }
    int now = limits.side(value);
    boolean crossed = now != side;
    if (crossed) {
      interrupt(time, false);
      side = now;
      excursionStart = time;
    }
    if (side != 0 && (crossed || side * Numbers.compare(value, peak) > 0)) {
      peak = value;
      peakTime = time;
    }
  }

  @Override
  public void held(long ticks) {
    area += current * Ticks.seconds(ticks);
    heldTicks += ticks;
  }

  @Override
  public void interrupt(long time, boolean dataEnds) {
    if (side != 0) {
      excursionTicks += time - excursionStart;
      excursions.add(
          () ->
              new Summary.Excursion(
                  Ticks.text(excursionStart),
                  Ticks.text(time),
                  signal.json(new Variant(peak)),
                  side > 0 ? "high" : "low",
                  Ticks.text(peakTime),
                  Ticks.seconds(time - excursionStart),
                  dataEnds));
      side = 0;
    }
  }

  @Override
  public Summary summary(
      Timeline timeline, int cap, Completeness completeness, List<String> notes) {
    long good = statistics.count();
    Double mean = good == 0 ? null : finite(statistics.mean());
    return new Summary.OfNumbers(
        timeline.count(),
        good,
        timeline.readingOrNull(minimum),
        timeline.readingOrNull(maximum),
        mean,
        heldTicks == 0 ? mean : finite(area / Ticks.seconds(heldTicks)),
        good == 0 ? null : finite(good == 1 ? 0 : statistics.sampleStandardDeviation()),
        timeline.valueAtStart(),
        timeline.first(),
        timeline.last(),
        timeline.gaps().first(cap),
        timeline.gaps().count(),
        timeline.longestPause(),
        excursions.first(cap),
        excursions.count(),
        Ticks.seconds(excursionTicks),
        timeline.intervals(),
        signal.unit().orElse(null),
        Origin.of(signal),
        completeness,
        Summary.note(
            notes,
            List.of(
                startNote(timeline),
                timeline.limitNote(),
                excursions.cutNote("excursions", cap),
                timeline.gaps().cutNote("gaps", cap))));
  }

  /** The extremes are those of the samples, and a value that is logged on change may have none. */
  private Optional<String> startNote(Timeline timeline) {
    return timeline
        .heldAtStart()
        .flatMap(
            held -> {
              String start =
                  "The value that held at start_time, "
                      + Json.write(signal.json(held.value()))
                      + ", ";
              if (minimum == null || maximum == null) {
                return Optional.of(
                    start
                        + "is the only Good one; minimum and maximum count only samples in the range.");
              }
              String side =
                  Numbers.compare(number(held), number(minimum)) < 0
                      ? "below the minimum"
                      : Numbers.compare(number(held), number(maximum)) > 0
                          ? "above the maximum"
                          : null;
              return Optional.ofNullable(side)
                  .map(
                      where ->
                          start + "lies " + where + ", which counts only samples in the range.");
            });
  }

  /** Values near the largest Double overflow, and JSON has no number for that. */
  private static @Nullable Double finite(double value) {
    return Double.isFinite(value) ? value : null;
  }
}
