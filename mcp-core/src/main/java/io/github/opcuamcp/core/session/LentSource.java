package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.tool.ToolCall;
import org.jspecify.annotations.Nullable;

/** Attaches to a lent session. Closing only takes our listener off the host's client. */
final class LentSource implements NamedSession.Source, AutoCloseable {
  private final LentSession session;
  private volatile @Nullable ServiceChannel current;

  LentSource(LentSession session) {
    this.session = session;
  }

  @Override
  public ServiceChannel open(ToolCall call) {
    ServiceChannel channel = session.open(call);
    current = channel;
    return channel;
  }

  @Override
  public void close(ServiceChannel channel, ToolCall call) {
    channel.markLost();
  }

  @Override
  public void close() {
    if (current instanceof MiloChannel channel) {
      channel.markLost();
    }
  }
}
