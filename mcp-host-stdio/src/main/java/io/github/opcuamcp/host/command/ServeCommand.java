package io.github.opcuamcp.host.command;

import io.github.opcuamcp.host.settings.CommandLine;
import java.io.IOException;

/**
 * {@code serve}.
 *
 * @deprecated Run the command through {@link io.github.opcuamcp.host.Main}.
 */
@Deprecated
public final class ServeCommand {
  private ServeCommand() {}

  public static int run(CommandLine line, Shell shell) throws IOException {
    return shell.run("serve", line.operands(), line.flags());
  }
}
