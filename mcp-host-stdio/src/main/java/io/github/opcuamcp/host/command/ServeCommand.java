package io.github.opcuamcp.host.command;

import io.github.opcuamcp.host.packs.Host;
import io.github.opcuamcp.host.settings.CommandLine;
import io.github.opcuamcp.host.settings.HostSettings;
import io.github.opcuamcp.host.stdio.StdioServer;
import io.modelcontextprotocol.json.McpJsonMapper;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** {@code serve}: MCP over stdio, until the input ends. */
public final class ServeCommand {
  private ServeCommand() {}

  public static int run(CommandLine line, Shell shell) throws IOException {
    line.operands(0, 0, "serve [FLAGS]");
    // The JSON binding takes as long to load as the tools do, so the two load side by side.
    CompletableFuture<McpJsonMapper> mapper = CompletableFuture.supplyAsync(StdioServer::newMapper);
    try (var host = new Host(HostSettings.of(line, shell.environment()))) {
      // A client may end us with a signal; the servers' sessions are closed then too.
      Runtime.getRuntime().addShutdownHook(new Thread(host::close, "opcua-mcp-shutdown"));
      new StdioServer(host.tools(), mapper.join(), About.version(), shell.out()).serve(shell.in());
    }
    return 0;
  }
}
