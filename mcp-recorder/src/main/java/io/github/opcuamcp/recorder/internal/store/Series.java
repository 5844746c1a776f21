package io.github.opcuamcp.recorder.internal.store;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.Ticks;

/**
 * A recorded variable or notifier at one moment. A time is 0 where there is none.
 *
 * @param temporary true if only tools have asked for it
 * @param inGap true if its last row starts a gap
 * @param heard its subscription's last heartbeat, on the rows' scale
 * @param stamped the host's clock at that heartbeat
 */
public record Series(
    long id,
    Key key,
    boolean temporary,
    Facts facts,
    long first,
    long last,
    boolean inGap,
    long heard,
    long stamped) {
  /** Names a series of a server. The node has its namespace URI. */
  public record Key(NodeAddress node, boolean events) {}

  /** True if its last value has no end yet. */
  public boolean isOpen() {
    return last != Ticks.NONE && !inGap;
  }

  public boolean isLive(long now) {
    return isOpen() && now - stamped < facts.patience();
  }

  /** Where knowledge ends, if nothing more is heard. */
  public long knownUntil() {
    return Math.max(last + 1, heard - facts.margin());
  }
}
