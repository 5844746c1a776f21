package io.github.opcuamcp.host.command;

import io.github.opcuamcp.host.settings.CommandLine;
import java.io.IOException;

/**
 * {@code tools} and {@code call}.
 *
 * @deprecated Run the command through {@link io.github.opcuamcp.host.Main}.
 */
@Deprecated
public final class ToolCommands {
  private ToolCommands() {}

  public static int list(CommandLine line, Shell shell) {
    return shell.runUnchecked("tools", line.operands(), line.flags());
  }

  public static int call(CommandLine line, Shell shell) throws IOException {
    return shell.run("call", line.operands(), line.flags());
  }
}
