package com.example;

import com.google.inject.Guice;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.mcp.McpAdapter;
import io.github.opcuamcp.core.session.AtMostOnceTransport;
import io.github.opcuamcp.core.tool.Caller;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpSyncServer;
import io.modelcontextprotocol.server.transport.DefaultServerTransportSecurityValidator;
import io.modelcontextprotocol.server.transport.HttpServletStreamableServerTransportProvider;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.EnumSet;
import java.util.Map;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.milo.opcua.sdk.client.DiscoveryClient;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.sdk.client.OpcUaClientConfig;
import org.eclipse.milo.opcua.stack.core.types.enumerated.MessageSecurityMode;
import org.eclipse.milo.opcua.stack.core.types.structured.EndpointDescription;
import org.eclipse.milo.opcua.stack.transport.client.tcp.OpcTcpClientTransportConfig;

/** An MCP server on Streamable HTTP, on the loopback address, for callers with bearer tokens. */
final class PlantHost implements AutoCloseable {
  private static final String CALLER = "caller";

  private final ToolSet tools;
  private final McpSyncServer mcp;
  private final Server jetty =
      new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

  PlantHost(PlantModule module, Map<String, Caller> callersByToken) throws Exception {
    var transport =
        HttpServletStreamableServerTransportProvider.builder()
            // Without these checks, any web page could reach the plant through the user's browser.
            .securityValidator(
                DefaultServerTransportSecurityValidator.builder()
                    .allowedOrigin("http://127.0.0.1:*")
                    .allowedHost("127.0.0.1:*")
                    .build())
            .contextExtractor(
                request -> McpTransportContext.create(Map.of(CALLER, request.getAttribute(CALLER))))
            .build();

    tools = Guice.createInjector(module).getInstance(ToolSet.class);
    McpAdapter adapter = McpAdapter.of(tools, context -> (Caller) context.get(CALLER));
    mcp = adapter.addTo(McpServer.sync(transport)).validateToolInputs(false).build();

    var handler = new ServletContextHandler();
    handler
        .addFilter(login(callersByToken), "/*", EnumSet.of(DispatcherType.REQUEST))
        .setAsyncSupported(true);
    handler.addServlet(transport, "/mcp").setAsyncSupported(true);
    jetty.setHandler(handler);
    jetty.start();
  }

  /** Stands in for the host's real authentication. */
  private static Filter login(Map<String, Caller> callersByToken) {
    return (request, response, chain) -> {
      String header = String.valueOf(((HttpServletRequest) request).getHeader("Authorization"));
      Caller caller = callersByToken.get(header.replaceFirst("^Bearer ", ""));
      if (caller == null) {
        ((HttpServletResponse) response).sendError(HttpServletResponse.SC_UNAUTHORIZED);
      } else {
        request.setAttribute(CALLER, caller);
        chain.doFilter(request, response);
      }
    };
  }

  /**
   * A session of the host's own, without security for brevity. This transport lets it take changes.
   */
  static OpcUaClient connect(String url) throws Exception {
    EndpointDescription endpoint =
        DiscoveryClient.getEndpoints(url).get().stream()
            .filter(offered -> offered.getSecurityMode() == MessageSecurityMode.None)
            .findFirst()
            .orElseThrow();
    var transport = new AtMostOnceTransport(OpcTcpClientTransportConfig.newBuilder().build());
    return new OpcUaClient(OpcUaClientConfig.builder().setEndpoint(endpoint).build(), transport)
        .connect();
  }

  URI uri() {
    return URI.create("http://127.0.0.1:" + jetty.getURI().getPort());
  }

  @Override
  public void close() throws Exception {
    mcp.closeGracefully();
    jetty.stop();
    tools.close();
  }
}
