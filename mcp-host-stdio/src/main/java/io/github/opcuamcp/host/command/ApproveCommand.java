package io.github.opcuamcp.host.command;

import io.github.opcuamcp.host.settings.CommandLine;
import java.io.IOException;

/**
 * {@code approve}.
 *
 * @deprecated Run the command through {@link io.github.opcuamcp.host.Main}.
 */
@Deprecated
public final class ApproveCommand {
  private ApproveCommand() {}

  public static int run(CommandLine line, Shell shell) throws IOException {
    return shell.run("approve", line.operands(), line.flags());
  }
}
