package io.github.opcuamcp.history.internal.archive;

import io.github.opcuamcp.core.internal.platform.history.Samples;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;

/**
 * How samples follow each other, which tells a steady stream from a value that is logged on change.
 */
public final class Cadence {
  private static final int STEADY_SAMPLES = 30;
  private static final int SILENT_PAUSES = 10;
  private static final int EVEN_SAMPLES = 10;
  private static final int EVEN_SPREAD = 3;

  private long count;
  private long first;
  private long last;
  private long longestPause;
  private long pauseEnd;

  public void add(long time) {
    if (count++ == 0) {
      first = time;
    } else if (time - last > longestPause) {
      longestPause = time - last;
      pauseEnd = time;
    }
    last = time;
  }

  public long longestPause() {
    return longestPause;
  }

  public long pauseEnd() {
    return pauseEnd;
  }

  /** True for enough samples at about equal distances, between which a straight line is fair. */
  public boolean isEven() {
    return count >= EVEN_SAMPLES && longestPause <= EVEN_SPREAD * ((last - first) / (count - 1));
  }

  /** True if an even series would have had its next sample by then. */
  public boolean reaches(long from, long to) {
    return to - from <= EVEN_SPREAD * longestPause;
  }

  /**
   * The time of the last sample, if a steady stream of them stopped long before a time. The
   * recording has then ended, whereas a value that is logged only when it changes still holds. A
   * range with few samples is judged together with those before it.
   *
   * @param carried the last sample before {@code start}
   */
  public OptionalLong fellSilentBefore(
      long time, Samples samples, long start, Optional<DataValue> carried) {
    if (count == 0 && carried.isEmpty()) {
      return OptionalLong.empty();
    }
    long latest = count > 0 ? last : Ticks.of(carried.orElseThrow());
    long tolerable = (time - latest) / SILENT_PAUSES;
    if (longestPause >= tolerable) {
      return OptionalLong.empty();
    }
    long pause = longestPause;
    if (count < STEADY_SAMPLES) {
      int missing = (int) (STEADY_SAMPLES - count);
      List<DataValue> earlier = samples.before(start, sample -> true, missing);
      if (earlier.size() < missing) {
        return OptionalLong.empty();
      }
      long next = count == 0 ? latest : first;
      for (DataValue sample : earlier) {
        pause = Math.max(pause, next - Ticks.of(sample));
        next = Ticks.of(sample);
      }
    }
    return pause > 0 && pause < tolerable ? OptionalLong.of(latest) : OptionalLong.empty();
  }
}
