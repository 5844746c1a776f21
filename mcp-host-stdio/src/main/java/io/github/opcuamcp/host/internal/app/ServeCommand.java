package io.github.opcuamcp.host.internal.app;

import com.google.common.base.Suppliers;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.host.internal.settings.CommandLine;
import io.github.opcuamcp.host.internal.settings.Settings;
import io.github.opcuamcp.host.internal.stdio.StdioServer;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;

/** {@code serve}: MCP over stdio, until the input ends. */
final class ServeCommand {
  private ServeCommand() {}

  static int run(CommandLine line, Shell shell) throws IOException {
    line.operands(0, 0, "serve [FLAGS]");
    try (App host = App.unmade(Settings.of(line, shell.environment()))) {
      // A client may end us with a signal; the servers' sessions are closed then too.
      Runtime.getRuntime().addShutdownHook(new Thread(host::close, "opcua-mcp-shutdown"));
      Optional<String> listing = StoredListing.of(host);
      Supplier<ToolSet> tools =
          Suppliers.memoize(
              () -> {
                ToolSet made = host.tools();
                made.start();
                return made;
              });
      if (listing.isEmpty()) {
        // Someone else's pack can still be at fault, which must stop start-up.
        var unused = tools.get();
      }
      var server = new StdioServer(tools, listing, Commands.version(), shell.out());
      inBackground(tools::get);
      if (!host.settings().servers().isEmpty()) {
        server.whenIdle(() -> inBackground(WarmUp::run));
      }
      server.serve(shell.in());
    }
    return 0;
  }

  private static void inBackground(Runnable work) {
    var thread = new Thread(work, "opcua-mcp-start");
    thread.setDaemon(true);
    thread.start();
  }
}
