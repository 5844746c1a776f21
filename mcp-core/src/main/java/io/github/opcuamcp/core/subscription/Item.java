package io.github.opcuamcp.core.subscription;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.session.UaSession;
import java.time.Duration;
import java.util.function.Function;
import org.eclipse.milo.opcua.stack.core.types.structured.EventFilter;

/** Something to subscribe to. An id with a namespace URI is resolved anew for each session. */
public sealed interface Item {
  NodeAddress node();

  /**
   * A variable. It is polled if the server has no subscription or monitored item to spare.
   *
   * @param deadband the server keeps back changes up to this size; 0 for none. Polling ignores it
   */
  record Value(NodeAddress node, Duration sampling, int queueSize, double deadband)
      implements Item {
    public Value(NodeAddress node, Duration sampling, int queueSize) {
      this(node, sampling, queueSize, 0);
    }
  }

  /** A notifier. Its filter is made for each session, since it holds namespace indexes. */
  record Events(NodeAddress node, Function<UaSession, EventFilter> filter, int queueSize)
      implements Item {}
}
