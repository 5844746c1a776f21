package io.github.opcuamcp.host.command;

import io.github.opcuamcp.host.packs.Host;
import io.github.opcuamcp.host.settings.CommandLine;
import io.github.opcuamcp.host.settings.HostSettings;
import io.github.opcuamcp.host.stdio.StdioServer;
import java.io.IOException;

/** {@code serve}: MCP over stdio, until the input ends. */
public final class ServeCommand {
  private ServeCommand() {}

  public static int run(CommandLine line, Shell shell) throws IOException {
    line.operands(0, 0, "serve [FLAGS]");
    Host.preload();

    try (var host = new Host(HostSettings.of(line, shell.environment()))) {
      // A client may end us with a signal; the servers' sessions are closed then too.
      Runtime.getRuntime().addShutdownHook(new Thread(host::close, "opcua-mcp-shutdown"));
      new StdioServer(host.tools(), About.version(), shell.out()).serve(shell.in());
    }
    return 0;
  }
}
