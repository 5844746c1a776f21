package io.github.opcuamcp.host.command;

import io.github.opcuamcp.host.settings.CommandLine;
import java.io.IOException;

/**
 * {@code trust}.
 *
 * @deprecated Run the command through {@link io.github.opcuamcp.host.Main}.
 */
@Deprecated
public final class TrustCommand {
  private TrustCommand() {}

  public static int run(CommandLine line, Shell shell) throws IOException {
    return shell.run("trust", line.operands(), line.flags());
  }
}
