package io.github.opcuamcp.history.internal.timeline;

import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.core.signal.TimeRange;
import io.github.opcuamcp.core.signal.Watch;
import io.github.opcuamcp.core.tool.ToolCall;
import java.time.Duration;

/** Reports a long read to the client, and shares a call's time among its nodes. */
public final class Progress {
  private Progress() {}

  public static Watch of(ToolCall call, TimeRange range) {
    return of(call, range, 0, 1, Duration.ZERO);
  }

  /**
   * Watches one of several scans.
   *
   * @param reserve the scan ends when less than this is left of the call's time
   */
  public static Watch of(ToolCall call, TimeRange range, int index, int scans, Duration reserve) {
    return (reached, entries) -> {
      double share = (double) range.offset(reached) / Math.max(1, range.length());
      call.progress(
          100 * (index + share) / scans,
          100.0,
          entries + " records read, up to " + Ticks.text(reached));
      return call.remaining().compareTo(reserve) >= 0;
    };
  }
}
