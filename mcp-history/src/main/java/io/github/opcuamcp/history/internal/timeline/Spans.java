package io.github.opcuamcp.history.internal.timeline;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.core.tool.ToolException;

/** Collects stretches of time that arrive in order, and joins those that touch. */
public final class Spans {
  private static final int MOST = 200_000;

  private final RangeSet<Long> set = TreeRangeSet.create();
  private long from;
  private long to;
  private int count;

  public void add(long start, long end) {
    if (start != to) {
      if (++count > MOST) {
        throw ToolException.limitExceeded(
            "The range holds more than " + MOST + " separate periods.", "Ask for a shorter range.");
      }
      set.add(Range.closedOpen(from, to));
      from = start;
    }
    to = end;
  }

  public RangeSet<Long> set() {
    set.add(Range.closedOpen(from, to));
    return set;
  }

  public static RangeSet<Long> both(RangeSet<Long> a, RangeSet<Long> b) {
    RangeSet<Long> both = TreeRangeSet.create(a);
    both.removeAll(b.complement());
    return both;
  }

  public static long ticks(RangeSet<Long> spans) {
    return spans.asRanges().stream()
        .mapToLong(span -> span.upperEndpoint() - span.lowerEndpoint())
        .sum();
  }

  public static double seconds(RangeSet<Long> spans) {
    return Ticks.seconds(ticks(spans));
  }
}
