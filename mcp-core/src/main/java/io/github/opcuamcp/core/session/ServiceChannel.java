package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.UaResponseMessageType;
import org.eclipse.milo.opcua.stack.core.types.structured.RequestHeader;

/**
 * Carries the service requests of one OPC UA session. This is the seam below {@link UaSession}:
 * Milo's client stands behind it in production, and the test kit's fake server in tests.
 */
public interface ServiceChannel {
  /** Sends a request that may be lost or repeated without harm. */
  CompletableFuture<UaResponseMessageType> send(
      Function<RequestHeader, UaRequestMessageType> request, Duration timeout);

  /** The same on behalf of a call, which large answers count against. */
  @Internal
  default CompletableFuture<UaResponseMessageType> send(
      Function<RequestHeader, UaRequestMessageType> request, Duration timeout, ToolCall call) {
    return send(request, timeout);
  }

  /**
   * Sends a change now or never.
   *
   * @throws ToolException if nothing was sent. Once this returns, the change may have been made
   */
  CompletableFuture<UaResponseMessageType> sendOnce(
      Function<RequestHeader, UaRequestMessageType> request, ToolCall call);

  SessionInfo info();

  /** False for good once the session is lost, since namespaces and types may then have changed. */
  boolean isOpen();

  /** Reports that a request showed the session to be lost. */
  void markLost();

  default Optional<OpcUaClient> client() {
    return Optional.empty();
  }
}
