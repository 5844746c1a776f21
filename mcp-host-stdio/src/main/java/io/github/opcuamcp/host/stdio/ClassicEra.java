package io.github.opcuamcp.host.stdio;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.approval.ApprovalRequest;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.mcp.McpAdapter;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import io.modelcontextprotocol.spec.McpServerTransportProvider;
import java.io.EOFException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** The SDK's server for the protocols that begin with {@code initialize}. */
final class ClassicEra implements McpServerTransportProvider {
  private final LineWriter out;
  private final McpJsonMapper mapper;
  private final Set<Object> openQuestions = ConcurrentHashMap.newKeySet();
  private @Nullable McpServerSession session;
  private volatile boolean inputEnded;

  ClassicEra(ToolSet tools, McpJsonMapper mapper, String version, LineWriter out) {
    this.out = out;
    this.mapper = mapper;
    // Handlers run on the calling thread, which is the one that a cancellation interrupts.
    McpAdapter.of(tools)
        .addTo(McpServer.sync(this))
        .serverInfo(StdioServer.NAME, version)
        .instructions(StdioServer.INSTRUCTIONS)
        .jsonMapper(mapper)
        .jsonSchemaValidator(StdioServer.NO_SECOND_VALIDATION)
        .validateToolInputs(false)
        .immediateExecution(true)
        .requestTimeout(ApprovalRequest.LIFETIME)
        .capabilities(
            McpSchema.ServerCapabilities.builder()
                .tools(false)
                .resources(false, false)
                .prompts(false)
                .build())
        .build();
  }

  void request(Message message, McpTransportContext context) {
    handle(
        new McpSchema.JSONRPCRequest(
            McpSchema.JSONRPC_VERSION, message.method(), message.id(), message.params()),
        context);
    if (message.method().equals("initialize")) {
      // The SDK holds every request until this arrives, and not every client sends it.
      handle(
          new McpSchema.JSONRPCNotification(
              McpSchema.JSONRPC_VERSION, "notifications/initialized", null),
          context);
    }
  }

  /** The client's answer to an elicitation. */
  void answer(Message message) {
    if (message.id() != null && openQuestions.remove(message.id())) {
      JsonNode result = message.json().path("result");
      answer(message.id(), result.isObject() ? Json.toMap(result) : Map.of("action", "cancel"));
    }
  }

  private void answer(Object id, Map<String, Object> result) {
    handle(
        new McpSchema.JSONRPCResponse(McpSchema.JSONRPC_VERSION, id, result, null),
        McpTransportContext.EMPTY);
  }

  /** Nobody can answer any more, so every open question is a no. */
  void endOfInput() {
    inputEnded = true;
    List.copyOf(openQuestions).stream()
        .filter(openQuestions::remove)
        .forEach(id -> answer(id, Map.of("action", "cancel")));
  }

  private void handle(McpSchema.JSONRPCMessage message, McpTransportContext context) {
    requireNonNull(session)
        .handle(message)
        .contextWrite(Context.of(McpTransportContext.KEY, context))
        .toFuture()
        .join();
  }

  @Override
  public void setSessionFactory(McpServerSession.Factory factory) {
    session = factory.create(new Transport());
  }

  @Override
  public Mono<Void> notifyClients(String method, Object params) {
    return Mono.empty();
  }

  @Override
  public Mono<Void> closeGracefully() {
    return Mono.empty();
  }

  private final class Transport implements McpServerTransport {
    @Override
    public Mono<Void> sendMessage(McpSchema.JSONRPCMessage message) {
      return Mono.deferContextual(
          context -> {
            if (message instanceof McpSchema.JSONRPCRequest question) {
              openQuestions.add(question.id());
              if (inputEnded) {
                return Mono.error(new EOFException());
              }
            }
            if (!StdioServer.isCancelled(
                context.getOrDefault(McpTransportContext.KEY, McpTransportContext.EMPTY))) {
              out.send(message);
            }
            return Mono.empty();
          });
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
      return mapper.convertValue(data, type);
    }

    @Override
    public Mono<Void> closeGracefully() {
      return Mono.empty();
    }
  }
}
