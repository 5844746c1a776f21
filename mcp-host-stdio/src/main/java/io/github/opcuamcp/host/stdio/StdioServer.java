package io.github.opcuamcp.host.stdio;

import io.github.opcuamcp.core.ToolSet;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;

/** Serves a tool set to one MCP client, in both protocol eras. */
public final class StdioServer {
  private final io.github.opcuamcp.host.internal.stdio.StdioServer server;

  public StdioServer(ToolSet tools, String version, PrintStream stdout) {
    server = new io.github.opcuamcp.host.internal.stdio.StdioServer(tools, version, stdout);
  }

  /** Serves until the input ends. */
  public void serve(InputStream in) throws IOException {
    server.serve(in);
  }
}
