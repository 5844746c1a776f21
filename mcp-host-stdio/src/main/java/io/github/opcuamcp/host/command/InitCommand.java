package io.github.opcuamcp.host.command;

import io.github.opcuamcp.host.settings.CommandLine;
import java.io.IOException;

/**
 * {@code init}.
 *
 * @deprecated Run the command through {@link io.github.opcuamcp.host.Main}.
 */
@Deprecated
public final class InitCommand {
  private InitCommand() {}

  public static int run(CommandLine line, Shell shell) throws IOException {
    return shell.run("init", line.operands(), line.flags());
  }
}
