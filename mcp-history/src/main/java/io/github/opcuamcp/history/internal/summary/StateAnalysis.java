package io.github.opcuamcp.history.internal.summary;

import io.github.opcuamcp.core.signal.Signal;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.history.internal.reply.Completeness;
import io.github.opcuamcp.history.internal.reply.Notes;
import io.github.opcuamcp.history.internal.timeline.Stretch;
import io.github.opcuamcp.history.internal.timeline.Timeline;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** The changes of a state, and the time in each. */
final class StateAnalysis implements Basics.Analysis {
  /** A text such as a serial number never repeats, and memory must not grow with it. */
  static final int MAX_STATES = 10_000;

  private static final class Dwell {
    private long ticks;
    private long occurrences;
  }

  private final Signal signal;

  private final Map<Variant, Dwell> dwells = new LinkedHashMap<>();
  private final Dwell untracked = new Dwell();
  private final Capped<DataValue> changes = new Capped<>();
  private @Nullable Variant state;
  private Dwell current = untracked;
  private long knownTicks;

  StateAnalysis(Signal signal) {
    this.signal = signal;
  }

  /** The state is kept over a gap: the same one after it is no change. */
  @Override
  public void sample(DataValue sample, long time) {
    if (Timeline.isUsable(sample, false) && !sample.value().equals(state)) {
      if (state != null) {
        changes.add(() -> sample);
      }
      state = sample.value();
      current =
          dwells.size() < MAX_STATES
              ? dwells.computeIfAbsent(state, unused -> new Dwell())
              : dwells.getOrDefault(state, untracked);
      current.occurrences++;
    }
  }

  @Override
  public void stretch(Stretch stretch) {
    if (!stretch.value().equals(state)) {
      sample(stretch.sample(), stretch.from());
    }
    current.ticks += stretch.to() - stretch.from();
    knownTicks += stretch.to() - stretch.from();
  }

  @Override
  public Summary summary(Basics basics, int cap, Completeness completeness, Notes notes) {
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
                        100.0 * entry.getValue().ticks / Math.max(1, knownTicks),
                        entry.getValue().occurrences))
            .toList();
    Optional<String> overflow =
        Optional.of("Only the first " + MAX_STATES + " different values are counted as states.")
            .filter(unused -> untracked.occurrences > 0);
    return new Summary.OfStates(
        basics.count(),
        basics.goodCount(),
        basics.valueAtStart(),
        basics.first(),
        basics.last(),
        changes.first(cap).stream().map(change -> Summary.Reading.of(signal, change)).toList(),
        changes.count(),
        states,
        dwells.size(),
        basics.unknownSeconds(),
        basics.intervals(),
        basics.groups(),
        basics.gaps().first(cap),
        basics.gaps().count(),
        signal.source(),
        completeness,
        notes
            .add(changes.cutNote("changes", cap))
            .add(basics.gaps().cutNote("gaps", cap))
            .add(overflow)
            .text());
  }
}
