package io.github.opcuamcp.history.internal.events;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.history.internal.timeline.Alarm;
import io.github.opcuamcp.history.internal.timeline.Spans;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;

/** How activations are spread over time: floods, and the rates of ISA-18.2. */
final class Load {
  private static final long PERIOD = 600 * Ticks.PER_SECOND;
  private static final int FLOOD = 10;
  private static final int CALM = 5;

  /** The activations from {@code first} to {@code last}, both included. */
  record Flood(int first, int last) {
    int count() {
      return last - first + 1;
    }
  }

  private final long[] times;

  /** How many activations the ten minutes from each one hold. */
  private final int[] ahead;

  Load(long[] times) {
    this.times = times;
    ahead = new int[times.length];
    for (int i = 0, end = 0; i < times.length; i++) {
      while (end < times.length && times[end] - times[i] < PERIOD) {
        end++;
      }
      ahead[i] = end - i;
    }
  }

  long time(int index) {
    return times[index];
  }

  int peak() {
    return Arrays.stream(ahead).max().orElse(0);
  }

  /** A flood begins where ten minutes hold over ten, and ends where they hold under five. */
  List<Flood> floods() {
    List<Flood> floods = new ArrayList<>();
    for (int i = 0; i < times.length; i++) {
      if (ahead[i] > FLOOD) {
        int first = burst(i);
        int last = first + FLOOD;
        while (last + 1 < times.length
            && times[last + 1] - times[last] < PERIOD
            && (ahead[last + 1] >= CALM || times[last + 1] - times[last] <= PERIOD / FLOOD / 6)) {
          last++;
        }
        floods.add(new Flood(first, last));
        i = last;
      }
    }
    return floods;
  }

  /**
   * The activation that sets off a flood's fastest run of over ten different alarms. Chatter or an
   * earlier warning may have begun the flood minutes before the trip.
   *
   * @param alarms the alarm of each activation
   */
  OptionalInt cascade(Flood flood, List<Alarm> alarms) {
    Set<Alarm> seen = new HashSet<>();
    int[] fresh =
        IntStream.rangeClosed(flood.first(), flood.last())
            .filter(i -> seen.add(alarms.get(i)))
            .toArray();
    int start = -1;
    long span = PERIOD;
    for (int i = 0; i + FLOOD < fresh.length; i++) {
      if (times[fresh[i + FLOOD]] - times[fresh[i]] < span) {
        span = times[fresh[i + FLOOD]] - times[fresh[i]];
        start = i;
      }
    }
    while (start > 0
        && times[fresh[start]] - times[fresh[start - 1]] <= Math.max(Ticks.PER_SECOND, span)) {
      start--;
    }
    return start < 0 ? OptionalInt.empty() : OptionalInt.of(fresh[start]);
  }

  /** Stray alarms in the minutes before a burst are not its first. */
  private int burst(int from) {
    int first = from;
    for (int i = from + 1; i <= from + FLOOD && ahead[i] > FLOOD; i++) {
      if (times[i] - times[i - 1] > Math.max(Ticks.PER_SECOND, times[i + FLOOD] - times[i])) {
        first = i;
      }
    }
    return first;
  }

  /**
   * The share of the fixed periods from a start that hold more than so many. A period counts for
   * its known time.
   */
  double percentOver(int limit, long period, long start, RangeSet<Long> known) {
    long over = 0;
    for (int i = 0, end = 0; i < times.length; i = end) {
      long from = start + (times[i] - start) / period * period;
      while (end < times.length && times[end] < from + period) {
        end++;
      }
      over +=
          end - i > limit
              ? Spans.ticks(known.subRangeSet(Range.closedOpen(from, from + period)))
              : 0;
    }
    return 100.0 * over / Spans.ticks(known);
  }
}
