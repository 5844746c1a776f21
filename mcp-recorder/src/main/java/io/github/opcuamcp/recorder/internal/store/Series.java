package io.github.opcuamcp.recorder.internal.store;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.signal.Ticks;
import java.util.List;

/**
 * A recorded variable or notifier at one moment, with its segments in the order of their recording.
 */
public record Series(List<Segment> segments) {
  /** A node of a server, with its namespace URI. */
  public record Key(NodeAddress node, boolean events) {}

  /** The one that says what the series is called now. */
  public Segment latest() {
    return segments.get(segments.size() - 1);
  }

  public Key key() {
    return latest().key();
  }

  public Facts facts() {
    return latest().facts();
  }

  public boolean isLive(long now) {
    return latest().isLive(now);
  }

  /** The time of its first row; 0 without one. */
  public long first() {
    return segments.stream()
        .filter(each -> each.first() != Ticks.NONE)
        .mapToLong(each -> each.first() + each.shift())
        .min()
        .orElse(Ticks.NONE);
  }
}
