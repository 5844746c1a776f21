package io.github.opcuamcp.core.signal;

import java.util.List;

/** One node's entries in time. */
public interface Records<T> {
  /** The page size of a range that is read whole. */
  int STREAMING = 10_000;

  /**
   * Hands a range's entries to the sink in the range's direction, each once, in constant memory. A
   * deadline is an outcome; cancellation and failures are thrown.
   *
   * @param skip how many entries at the range's very start to pass over
   * @param pageSize about how many the sink gets between two questions whether it is satisfied
   */
  Outcome scan(TimeRange range, long skip, int pageSize, Sink<T> sink, Watch watch);

  /** A scan that means to read the range whole. */
  default Outcome stream(TimeRange range, long skip, Sink<T> sink, Watch watch) {
    return scan(range, skip, STREAMING, sink, watch);
  }

  /**
   * The known gaps that touch a forward range, oldest first and cut to it. No value is held across
   * one.
   */
  default List<Gap> gaps(TimeRange range) {
    return List.of();
  }

  /**
   * About how many ticks of a forward range it knows, found without reading the range. Sources are
   * chosen by it.
   */
  default long coverage(TimeRange range) {
    return range.length() - gaps(range).stream().mapToLong(gap -> gap.end() - gap.start()).sum();
  }
}
