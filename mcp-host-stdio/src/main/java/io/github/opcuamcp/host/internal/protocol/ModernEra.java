package io.github.opcuamcp.host.internal.protocol;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.util.RawValue;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.internal.call.rpc.LineWriter;
import io.github.opcuamcp.core.internal.call.rpc.Message;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.mcp.CallHooks;
import io.github.opcuamcp.core.mcp.Introduction;
import io.github.opcuamcp.core.mcp.ModernAdapter;
import io.github.opcuamcp.core.tool.Caller;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.server.McpHeaders;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.BooleanSupplier;
import reactor.core.publisher.Flux;

/** The SDK's server for the 2026 protocol, in which each request names its version. */
public final class ModernEra {
  private final McpJsonMapper mapper = new JacksonMcpJsonMapper(new ObjectMapper());
  private final McpServer server;
  private final LineWriter out;

  public ModernEra(ToolSet tools, Caller caller, Introduction introduction, LineWriter out) {
    this.out = out;
    server = ModernAdapter.of(tools, mapper, transport -> caller).server(introduction);
  }

  public void request(Object id, Message message, BooleanSupplier cancelled) {
    // The reply is JSON already, so the mapper only copies it.
    var hooks = new CallHooks(message.arguments(), cancelled, reply -> new RawValue(reply.text()));
    McpTransportContext context =
        McpTransportContext.create(
            Map.of(
                CallHooks.KEY, hooks, McpHeaders.TRANSPORT_CONTEXT_KEY, McpHeaders.NOT_MIRRORED));
    // The blocking variant runs the tool on this thread, which a cancellation interrupts.
    server
        .handleBlocking(
            context,
            new JsonRpc.JSONRPCRequest(
                message.method(), id, Json.toPlain(message.json().path("params"))))
        .flatMapMany(ModernEra::messages)
        .filter(unused -> !cancelled.getAsBoolean())
        .doOnNext(this::send)
        .then()
        .toFuture()
        .join();
  }

  private void send(JsonRpc.JSONRPCMessage message) {
    try {
      out.line(mapper.writeValueAsBytes(message));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Flux<JsonRpc.JSONRPCMessage> messages(McpTransportResponse response) {
    if (response instanceof McpTransportResponse.Streaming stream) {
      return stream.messages();
    }
    return Flux.just(
        response instanceof McpTransportResponse.Result result
            ? result.response()
            : ((McpTransportResponse.Error) response).response());
  }
}
