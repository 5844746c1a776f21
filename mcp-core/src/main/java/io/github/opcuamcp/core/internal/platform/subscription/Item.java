package io.github.opcuamcp.core.internal.platform.subscription;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.session.UaSession;
import java.time.Duration;
import java.util.function.Function;
import org.eclipse.milo.opcua.stack.core.types.structured.EventFilter;

/** Something to subscribe to. An id with a namespace URI is resolved anew for each session. */
public sealed interface Item {
  NodeAddress node();

  /** A variable. It is polled if the server has no subscription or monitored item to spare. */
  record Value(NodeAddress node, Duration sampling, int queueSize) implements Item {}

  /** A notifier. Its filter is made for each session, since it holds namespace indexes. */
  record Events(NodeAddress node, Function<UaSession, EventFilter> filter, int queueSize)
      implements Item {}
}
