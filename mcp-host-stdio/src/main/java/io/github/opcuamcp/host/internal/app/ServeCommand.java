package io.github.opcuamcp.host.internal.app;

import io.github.opcuamcp.host.internal.settings.CommandLine;
import io.github.opcuamcp.host.internal.settings.Settings;
import io.github.opcuamcp.host.internal.stdio.StdioServer;
import java.io.IOException;

/** {@code serve}: MCP over stdio, until the input ends. */
final class ServeCommand {
  private ServeCommand() {}

  static int run(CommandLine line, Shell shell) throws IOException {
    line.operands(0, 0, "serve [FLAGS]");
    App.preload();

    try (var host = new App(Settings.of(line, shell.environment()))) {
      // A client may end us with a signal; the servers' sessions are closed then too.
      Runtime.getRuntime().addShutdownHook(new Thread(host::close, "opcua-mcp-shutdown"));
      host.tools().start();
      new StdioServer(host.tools(), Commands.version(), shell.out()).serve(shell.in());
    }
    return 0;
  }
}
