package io.github.opcuamcp.recorder.internal.capture;

import io.github.opcuamcp.core.subscription.Grant;
import io.github.opcuamcp.core.subscription.Item;
import io.github.opcuamcp.recorder.internal.store.Cause;
import io.github.opcuamcp.recorder.internal.store.Facts;
import java.util.Optional;

/** An item of a channel, and what has come for it in the current message. */
abstract sealed class Line permits ValueLine, EventLine {
  /**
   * A message's times, on the rows' scale.
   *
   * @param before when the previous one was sent
   * @param since when the subscription was asked for
   */
  record Message(ServerClock clock, long sent, long received, long before, long since) {}

  final Lookup.Described node;
  final Track track;
  Grant grant = new Grant(0, 1, 0, false, false);
  boolean overflowed;

  Line(Lookup.Described node, Track track) {
    this.node = node;
    this.track = track;
  }

  abstract Item item();

  abstract Facts facts();

  /** Stores what the message held for it. */
  abstract void store(Backlog.Part part, Message message);

  /** Drops what a message that will not be stored held. */
  abstract void forget();

  /** Starts a gap, since nothing is known after the last message. */
  abstract void interrupt(Backlog.Part part, long heard, Cause cause);

  abstract Optional<String> problem();

  /**
   * True if a message was as long as the server's queue. Some servers do not flag what they drop.
   */
  boolean isFull(int count) {
    return !overflowed && grant.queueSize() > 1 && count >= grant.queueSize();
  }

  String name() {
    return node.found().displayName();
  }
}
