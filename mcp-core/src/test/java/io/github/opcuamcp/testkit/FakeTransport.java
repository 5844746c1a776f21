package io.github.opcuamcp.testkit;

import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import io.github.opcuamcp.core.session.ServiceChannel;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.sdk.client.OpcUaClientConfig;
import org.eclipse.milo.opcua.stack.core.Stack;
import org.eclipse.milo.opcua.stack.core.channel.EncodingLimits;
import org.eclipse.milo.opcua.stack.core.security.SecurityPolicy;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.UaResponseMessageType;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.enumerated.ApplicationType;
import org.eclipse.milo.opcua.stack.core.types.enumerated.MessageSecurityMode;
import org.eclipse.milo.opcua.stack.core.types.enumerated.UserTokenType;
import org.eclipse.milo.opcua.stack.core.types.structured.ActivateSessionRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.ActivateSessionResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.ApplicationDescription;
import org.eclipse.milo.opcua.stack.core.types.structured.CloseSessionRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CloseSessionResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.CreateSessionRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CreateSessionResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.EndpointDescription;
import org.eclipse.milo.opcua.stack.core.types.structured.PublishRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.SignatureData;
import org.eclipse.milo.opcua.stack.core.types.structured.UserTokenPolicy;
import org.eclipse.milo.opcua.stack.core.util.Unit;
import org.eclipse.milo.opcua.stack.transport.client.ClientApplicationContext;
import org.eclipse.milo.opcua.stack.transport.client.OpcClientTransport;
import org.eclipse.milo.opcua.stack.transport.client.OpcClientTransportConfig;
import org.eclipse.milo.opcua.stack.transport.client.tcp.OpcTcpClientTransportConfig;

/** Puts a real Milo client on a fake session, so that subscriptions go through its publishing. */
final class FakeTransport implements OpcClientTransport {
  /** As large as the messages that a real session takes. */
  private static final EncodingLimits LIMITS =
      new EncodingLimits(EncodingLimits.DEFAULT_MAX_CHUNK_SIZE, 0, 16 << 20, 64);

  private static final EndpointDescription ENDPOINT =
      new EndpointDescription(
          FakeServer.URL,
          new ApplicationDescription(
              FakeServer.NAMESPACE,
              null,
              LocalizedText.NULL_VALUE,
              ApplicationType.Server,
              null,
              null,
              null),
          ByteString.NULL_VALUE,
          MessageSecurityMode.None,
          SecurityPolicy.None.getUri(),
          new UserTokenPolicy[] {
            new UserTokenPolicy("anonymous", UserTokenType.Anonymous, null, null, null)
          },
          Stack.TCP_UASC_UABINARY_TRANSPORT_URI,
          ubyte(0));

  private final OpcClientTransportConfig config = OpcTcpClientTransportConfig.newBuilder().build();
  private final Queue<CompletableFuture<UaResponseMessageType>> publishRequests =
      new ConcurrentLinkedQueue<>();
  private final ServiceChannel session;
  private final FakeAddressSpace nodes;

  FakeTransport(ServiceChannel session, FakeAddressSpace nodes) {
    this.session = session;
    this.nodes = nodes;
  }

  OpcUaClient connectClient() {
    return new OpcUaClient(
            OpcUaClientConfig.builder().setEndpoint(ENDPOINT).setEncodingLimits(LIMITS).build(),
            this)
        .connectAsync()
        .join();
  }

  Queue<CompletableFuture<UaResponseMessageType>> publishRequests() {
    return publishRequests;
  }

  @Override
  public OpcClientTransportConfig getConfig() {
    return config;
  }

  @Override
  public CompletableFuture<Unit> connect(ClientApplicationContext context) {
    return CompletableFuture.completedFuture(Unit.VALUE);
  }

  @Override
  public CompletableFuture<Unit> disconnect() {
    return CompletableFuture.completedFuture(Unit.VALUE);
  }

  /** Milo's own traffic is answered here, and is not among the server's counted requests. */
  @Override
  public CompletableFuture<UaResponseMessageType> sendRequestMessage(UaRequestMessageType request) {
    var answer = new CompletableFuture<UaResponseMessageType>();
    if (request instanceof CreateSessionRequest) {
      answer.complete(
          new CreateSessionResponse(
              FakeServer.good(),
              new NodeId(1, 1),
              new NodeId(1, 2),
              60_000.0,
              ByteString.NULL_VALUE,
              ByteString.NULL_VALUE,
              new EndpointDescription[] {ENDPOINT},
              null,
              new SignatureData(null, null),
              uint(0)));
    } else if (request instanceof ActivateSessionRequest) {
      answer.complete(
          new ActivateSessionResponse(FakeServer.good(), ByteString.NULL_VALUE, null, null));
    } else if (request instanceof CloseSessionRequest) {
      answer.complete(new CloseSessionResponse(FakeServer.good()));
    } else if (request instanceof ReadRequest read) {
      answer.complete(nodes.read(read));
    } else if (request instanceof PublishRequest) {
      publishRequests.add(answer);
    } else {
      return session.send(header -> request, Duration.ofMinutes(1));
    }
    return answer;
  }
}
