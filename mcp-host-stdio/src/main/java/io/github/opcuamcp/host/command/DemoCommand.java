package io.github.opcuamcp.host.command;

import io.github.opcuamcp.host.settings.CommandLine;
import java.io.IOException;

/**
 * {@code demo}.
 *
 * @deprecated Run the command through {@link io.github.opcuamcp.host.Main}.
 */
@Deprecated
public final class DemoCommand {
  private DemoCommand() {}

  public static int run(CommandLine line, Shell shell) throws IOException {
    return shell.run("demo", line.operands(), line.flags());
  }
}
