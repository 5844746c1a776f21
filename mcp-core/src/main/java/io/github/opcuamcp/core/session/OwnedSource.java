package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.tool.ToolCall;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Opens our own sessions to one target, each on a new client. */
final class OwnedSource implements NamedSession.Source {
  private final String name;
  private final Connector connector;
  private final Set<ServiceChannel> open = ConcurrentHashMap.newKeySet();
  private volatile Target target;

  OwnedSource(String name, Target target, Connector connector) {
    this.name = name;
    this.target = target;
    this.connector = connector;
  }

  @Override
  public ServiceChannel open(ToolCall call) {
    MiloChannel channel = connector.open(name, target, call);
    // Discovery is not secured, so a later answer without the secure endpoints must not lower us.
    Endpoints.mode(channel.client().orElseThrow().getConfig().getEndpoint())
        .filter(mode -> mode != SecurityMode.NONE)
        .ifPresent(mode -> target = target.withMode(mode));
    open.add(channel);
    var unused =
        channel
            .lost()
            .thenRun(
                () -> {
                  if (open.remove(channel)) {
                    connector.retire(channel);
                  }
                });
    return channel;
  }

  @Override
  public void close(ServiceChannel channel, ToolCall call) {
    if (open.remove(channel)) {
      channel.markLost();
      connector.close((MiloChannel) channel, call);
    }
  }
}
