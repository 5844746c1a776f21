package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.internal.Internal;
import io.netty.channel.Channel;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.UaResponseMessageType;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.structured.CreateSessionRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CreateSessionResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.NotificationMessage;
import org.eclipse.milo.opcua.stack.core.types.structured.PublishRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.PublishResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.RepublishRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.RepublishResponse;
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
  private final Set<Consumer<NotificationMessage>> readers = new CopyOnWriteArraySet<>();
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
    return request instanceof CreateSessionRequest
            || request instanceof PublishRequest
            || request instanceof RepublishRequest
        ? answer.whenComplete((response, failure) -> note(response))
        : answer;
  }

  private void note(@Nullable UaResponseMessageType response) {
    if (response instanceof CreateSessionResponse created) {
      lastCreated = created.getAuthenticationToken();
    } else if (response instanceof PublishResponse published) {
      readers.forEach(reader -> reader.accept(published.getNotificationMessage()));
    } else if (response instanceof RepublishResponse repeated) {
      readers.forEach(reader -> reader.accept(repeated.getNotificationMessage()));
    }
  }

  /**
   * Shows a reader every subscription's messages before Milo delivers their contents, which it does
   * without their time and number. The reader must neither block nor throw.
   *
   * @return what ends the reading
   */
  @Internal
  public Runnable readMessages(Consumer<NotificationMessage> reader) {
    readers.add(reader);
    return () -> readers.remove(reader);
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
