package io.github.opcuamcp.core.session;

import io.netty.channel.Channel;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.UaResponseMessageType;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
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

  private final Set<UInteger> awaited = ConcurrentHashMap.newKeySet();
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

  /** Sends a request whose answer only wakes a waiting thread. */
  CompletableFuture<UaResponseMessageType> sendAwaited(UaRequestMessageType request) {
    UInteger handle = request.getRequestHeader().getRequestHandle();
    awaited.add(handle);
    return sendRequestMessage(request).whenComplete((response, failure) -> awaited.remove(handle));
  }

  /** Milo passes each answer through an executor, in case a callback blocks. Ours do not. */
  @Override
  public void handleResponse(long requestId, UaResponseMessageType response) {
    CompletableFuture<UaResponseMessageType> waiting =
        awaited.contains(response.getResponseHeader().getRequestHandle())
            ? pendingRequests.remove(requestId)
            : null;
    if (waiting == null) {
      super.handleResponse(requestId, response);
    } else {
      cancelRequestTimeout(requestId);
      waiting.complete(response);
    }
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
