package io.github.opcuamcp.core.signal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;

/** A variable's raw history. A Bad sample holds nothing. */
public interface Samples extends Records<DataValue> {
  /** How far to look beyond a range for a wanted sample. */
  int MOST_NEIGHBOURS = 5000;

  /** Samples that are all in memory, in time order. */
  static Samples of(List<DataValue> inOrder) {
    return new ListedSamples(inOrder);
  }

  /** The samples before a time, nearest first, until {@code count} of them are wanted ones. */
  default List<DataValue> before(long time, Predicate<DataValue> wanted, int count) {
    return nearest(new TimeRange(time, Ticks.NONE), time, wanted, count);
  }

  /** The samples from a time on, until {@code count} of them are wanted ones. */
  default List<DataValue> after(long time, long now, Predicate<DataValue> wanted, int count) {
    return time > now + Ticks.PER_DAY
        ? List.of()
        : nearest(new TimeRange(time, now + 2 * Ticks.PER_DAY), Ticks.NONE, wanted, count);
  }

  /**
   * The first samples of a range, but those at one time, until {@code count} of them are wanted
   * ones.
   */
  default List<DataValue> nearest(
      TimeRange range, long except, Predicate<DataValue> wanted, int count) {
    List<DataValue> found = new ArrayList<>();
    var sink =
        new Sink<DataValue>() {
          private int missing = count;

          @Override
          public void accept(DataValue sample, long time) {
            if (time != except && missing > 0) {
              found.add(sample);
              missing -= wanted.test(sample) ? 1 : 0;
            }
          }

          @Override
          public boolean isSatisfied(boolean ordered) {
            return missing == 0 || !ordered || found.size() >= MOST_NEIGHBOURS;
          }
        };
    Outcome outcome =
        scan(range, 0, Math.max(16, Math.min(MOST_NEIGHBOURS, count) + 1), sink, Watch.NONE);
    if (outcome.end() == Outcome.End.DEADLINE) {
      throw Outcome.timeout();
    }
    // A server that ignores the direction starts with its oldest sample, not the nearest.
    return outcome.ordered() || range.direction() > 0 ? found : List.of();
  }

  /** What to tell when a range held no sample. */
  default String emptyNote(TimeRange range) {
    return lastBefore(Math.min(range.start(), range.end()))
        .map(
            sample ->
                "The range holds no samples. The last one before it is from "
                    + Ticks.text(Ticks.of(sample))
                    + ".")
        .orElse("There is no sample in the range or before it.");
  }

  /** The last sample before a time. */
  default Optional<DataValue> lastBefore(long time) {
    return before(time, sample -> true, 1).stream().findFirst();
  }
}
