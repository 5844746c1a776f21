package io.github.opcuamcp.history.internal.summary;

import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.history.internal.archive.Origin;
import io.github.opcuamcp.history.internal.reply.Completeness;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** The changes of a state, and the time in each. */
final class StateAnalysis implements Timeline.Analysis {
  /** A text such as a serial number never repeats, and memory must not grow with it. */
  static final int MAX_STATES = 10_000;

  private static final class Dwell {
    private long ticks;
    private long occurrences;
  }

  private final Signal signal;

  private final TimeRange range;
  private final Map<Variant, Dwell> dwells = new LinkedHashMap<>();
  private final Dwell untracked = new Dwell();
  private final Capped<DataValue> changes = new Capped<>();
  private @Nullable Variant state;
  private Dwell current = untracked;
  private long knownTicks;

  StateAnalysis(Signal signal, TimeRange range) {
    this.signal = signal;

    this.range = range;
  }

  @Override
  public boolean accepts(@Nullable Object value) {
    return value != null;
  }

  @Override
  public void begin(DataValue sample, long time, boolean inRange) {
    Variant value = sample.value();
    if (!value.equals(state)) {
      if (state != null) {
        changes.add(() -> sample);
      }
      state = value;
      current =
          dwells.size() < MAX_STATES
              ? dwells.computeIfAbsent(value, unused -> new Dwell())
              : dwells.getOrDefault(value, untracked);
      current.occurrences++;
    }
  }

  @Override
  public void held(long ticks) {
    current.ticks += ticks;
    knownTicks += ticks;
  }

  @Override
  public void interrupt(long time, boolean dataEnds) {
    // The state is kept: the same one after a gap is no change.
  }

  @Override
  public Summary summary(
      Timeline timeline, int cap, Completeness completeness, List<String> notes) {
    long length = timeline.reached() - range.start();
    List<Summary.State> states =
        dwells.entrySet().stream()
            .sorted(Comparator.comparingLong(entry -> -entry.getValue().ticks))
            .limit(cap)
            .map(
                entry ->
                    new Summary.State(
                        signal.json(entry.getKey()),
                        signal.label(entry.getKey()),
                        Ticks.seconds(entry.getValue().ticks),
                        100.0 * entry.getValue().ticks / Math.max(1, length),
                        entry.getValue().occurrences))
            .toList();
    Optional<String> overflow =
        Optional.of("Only the first " + MAX_STATES + " different values are counted as states.")
            .filter(unused -> untracked.occurrences > 0);
    return new Summary.OfStates(
        timeline.count(),
        timeline.goodCount(),
        timeline.valueAtStart(),
        timeline.first(),
        timeline.last(),
        changes.first(cap).stream().map(timeline::reading).toList(),
        changes.count(),
        states,
        dwells.size(),
        Ticks.seconds(length - knownTicks),
        timeline.intervals(),
        timeline.gaps().first(cap),
        timeline.gaps().count(),
        Origin.of(signal),
        completeness,
        Summary.note(
            notes,
            List.of(
                changes.cutNote("changes", cap), timeline.gaps().cutNote("gaps", cap), overflow)));
  }
}
