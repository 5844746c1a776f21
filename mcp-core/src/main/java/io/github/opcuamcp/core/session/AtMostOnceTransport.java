package io.github.opcuamcp.core.session;

import io.netty.channel.Channel;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.UaResponseMessageType;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.structured.CreateSessionRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CreateSessionResponse;
import org.eclipse.milo.opcua.stack.core.util.Unit;
import org.eclipse.milo.opcua.stack.transport.client.ClientApplicationContext;
import org.eclipse.milo.opcua.stack.transport.client.tcp.OpcTcpClientTransport;
import org.eclipse.milo.opcua.stack.transport.client.tcp.OpcTcpClientTransportConfig;
import org.jspecify.annotations.Nullable;

/**
 * The TCP transport for clients that carry changes. Milo's own queues a request during a reconnect
 * and sends it later, even after it was cancelled or timed out; this one hands a change only to a
 * channel that is open at that moment. Build a lent client on it:
 *
 * <pre>{@code new OpcUaClient(config, new AtMostOnceTransport(transportConfig))}</pre>
 */
public final class AtMostOnceTransport extends OpcTcpClientTransport {
  private final CompletableFuture<Unit> firstConnect = new CompletableFuture<>();

  private volatile @Nullable NodeId lastCreated;

  public AtMostOnceTransport(OpcTcpClientTransportConfig config) {
    super(config);
  }

  @Override
  public CompletableFuture<Unit> connect(ClientApplicationContext context) {
    return super.connect(context)
        .whenComplete(
            (connected, failure) -> {
              if (failure == null) {
                firstConnect.complete(connected);
              } else {
                firstConnect.completeExceptionally(failure);
              }
            });
  }

  @Override
  public CompletableFuture<UaResponseMessageType> sendRequestMessage(UaRequestMessageType request) {
    CompletableFuture<UaResponseMessageType> answer = super.sendRequestMessage(request);
    return !(request instanceof CreateSessionRequest)
        ? answer
        : answer.whenComplete(
            (response, failure) -> {
              if (response instanceof CreateSessionResponse created) {
                lastCreated = created.getAuthenticationToken();
              }
            });
  }

  /** The token of the newest session. Milo forgets one whose login fails, and leaves it open. */
  Optional<NodeId> lastCreated() {
    return Optional.ofNullable(lastCreated);
  }

  /** Milo's client drops the first failure and retries, which would hide the reason. */
  CompletableFuture<Unit> firstConnect() {
    return firstConnect;
  }

  /** Empty if no channel is open, in which case the request will never be sent. */
  Optional<CompletableFuture<UaResponseMessageType>> sendNow(UaRequestMessageType request) {
    CompletableFuture<Channel> channel = getChannel();
    return channel.isDone() && !channel.isCompletedExceptionally() && channel.join().isActive()
        ? Optional.of(sendRequestMessage(request, channel.join()))
        : Optional.empty();
  }
}
