package io.github.opcuamcp.http.internal.web;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.util.RawValue;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.approval.ApprovalRequest;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.mcp.CallHooks;
import io.github.opcuamcp.core.mcp.LateAnswer;
import io.github.opcuamcp.core.mcp.McpAdapter;
import io.github.opcuamcp.core.mcp.ModernAdapter;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.http.internal.traffic.Limits;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.feature.PromptsFeature;
import io.modelcontextprotocol.modern.server.feature.ResourcesFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import io.modelcontextprotocol.server.transport.HttpServletStreamableServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema.ServerCapabilities;
import jakarta.servlet.http.HttpServlet;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The SDK's two servers on its two servlets, each running tools on the request's own thread. */
final class Transports implements AutoCloseable {
  private static final String CALLER = Caller.class.getName();

  private final McpJsonMapper mapper = McpJsonDefaults.getMapper();
  private final boolean copiesJson = copiesJson(mapper);
  private final HttpServletStreamableServerTransportProvider classic;
  private final HttpServletMcpTransport modern;

  Transports(ToolSet tools, Identity identity, Limits limits) {
    // Arguments are checked by the records that the schemas come from, and results are those
    // records.
    JsonSchemaValidator noSecondCheck =
        (schema, value) -> JsonSchemaValidator.ValidationResponse.asValid("{}");
    classic =
        HttpServletStreamableServerTransportProvider.builder()
            .jsonMapper(mapper)
            .mcpEndpoint(McpEndpoint.PATH)
            .contextExtractor(Replayed::context)
            .maxRequestSize(limits.maxRequestBytes())
            .sessionSweepInterval(Limits.SESSION_LIFETIME)
            .build();
    McpAdapter.of(tools, Transports::caller)
        .addTo(io.modelcontextprotocol.server.McpServer.sync(classic))
        .serverInfo(identity.name(), identity.version())
        .instructions(identity.instructions())
        .capabilities(
            ServerCapabilities.builder()
                .tools(false)
                .resources(false, false)
                .prompts(false)
                .build())
        .jsonMapper(mapper)
        .jsonSchemaValidator(noSecondCheck)
        .validateToolInputs(false)
        .requestTimeout(ApprovalRequest.LIFETIME)
        .immediateExecution(true)
        .build();
    ModernAdapter adapter = ModernAdapter.of(tools, mapper, Transports::caller);
    McpSchema.CacheScope scope = McpSchema.CacheScope.PRIVATE;
    modern =
        HttpServletMcpTransport.builder(
                McpServer.builder()
                    .serverInfo(
                        McpSchema.Implementation.builder(identity.name(), identity.version())
                            .build())
                    .instructions(identity.instructions())
                    .jsonMapper(mapper)
                    .feature(ToolsFeature.ofSync(adapter.tools(), mapper, noSecondCheck, 0, scope))
                    .feature(ResourcesFeature.ofSync(adapter.resources(), mapper, 0, scope))
                    .feature(PromptsFeature.ofSync(adapter.prompts(), mapper, 0, scope))
                    .build())
            .jsonMapper(mapper)
            .endpoint(McpEndpoint.PATH)
            .contextExtractor(Replayed::context)
            .maxRequestSize(limits.maxRequestBytes())
            .build();
  }

  /** The embedding host chooses the SDK's JSON binding, and only Jackson 2 knows our raw values. */
  private static boolean copiesJson(McpJsonMapper mapper) {
    try {
      return mapper.writeValueAsString(List.of(new RawValue("1"))).equals("[1]");
    } catch (IOException e) {
      return false;
    }
  }

  private static Caller caller(McpTransportContext context) {
    return (Caller) requireNonNull(context.get(CALLER), "A request without a user");
  }

  McpTransportContext context(
      Caller caller,
      Optional<String> arguments,
      BooleanSupplier cancelled,
      LateAnswer late,
      Consumer<Reply> onResult) {
    return McpTransportContext.create(
        Map.of(
            CALLER,
            caller,
            LateAnswer.KEY,
            late,
            CallHooks.KEY,
            new CallHooks(
                arguments,
                cancelled,
                reply -> {
                  onResult.accept(reply);
                  return copiesJson ? new RawValue(reply.text()) : Json.toMap(reply.json());
                })));
  }

  HttpServlet classic() {
    return classic;
  }

  HttpServlet modern() {
    return modern;
  }

  List<String> classicVersions() {
    return classic.protocolVersions();
  }

  @Override
  public void close() {
    modern.closeGracefully();
    classic.closeGracefully().block();
  }
}
