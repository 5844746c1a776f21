package io.github.opcuamcp.host.stdio;

import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.mcp.CallHooks;
import io.github.opcuamcp.core.mcp.ModernAdapter;
import io.github.opcuamcp.core.tool.Caller;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpHeaders;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.feature.PromptsFeature;
import io.modelcontextprotocol.modern.server.feature.ResourcesFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import java.util.Map;
import reactor.core.publisher.Flux;

/** The SDK's server for the 2026 protocol, in which each request names its version. */
final class ModernEra {
  private final McpServer server;
  private final LineWriter out;

  ModernEra(ToolSet tools, McpJsonMapper mapper, String version, LineWriter out) {
    this.out = out;
    ModernAdapter adapter = ModernAdapter.of(tools, mapper, transport -> Caller.LOCAL);
    McpSchema.CacheScope scope = McpSchema.CacheScope.PRIVATE;
    server =
        McpServer.builder()
            .serverInfo(McpSchema.Implementation.builder(StdioServer.NAME, version).build())
            .instructions(StdioServer.INSTRUCTIONS)
            .jsonMapper(mapper)
            .feature(
                ToolsFeature.ofSync(
                    adapter.tools(), mapper, StdioServer.NO_SECOND_VALIDATION, 0, scope))
            .feature(ResourcesFeature.ofSync(adapter.resources(), mapper, 0, scope))
            .feature(PromptsFeature.ofSync(adapter.prompts(), mapper, 0, scope))
            .build();
  }

  void request(Message message, CallHooks hooks) {
    McpTransportContext context =
        McpTransportContext.create(
            Map.of(
                CallHooks.KEY, hooks, McpHeaders.TRANSPORT_CONTEXT_KEY, McpHeaders.NOT_MIRRORED));
    // The blocking variant runs the tool on this thread, which a cancellation interrupts.
    server
        .handleBlocking(
            context, new JsonRpc.JSONRPCRequest(message.method(), message.id(), message.params()))
        .flatMapMany(ModernEra::messages)
        .filter(unused -> !hooks.cancelled().getAsBoolean())
        .doOnNext(out::send)
        .then()
        .toFuture()
        .join();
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
