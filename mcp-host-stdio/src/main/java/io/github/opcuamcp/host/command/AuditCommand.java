package io.github.opcuamcp.host.command;

import io.github.opcuamcp.host.settings.CommandLine;
import java.io.IOException;

/**
 * {@code audit}.
 *
 * @deprecated Run the command through {@link io.github.opcuamcp.host.Main}.
 */
@Deprecated
public final class AuditCommand {
  private AuditCommand() {}

  public static int run(CommandLine line, Shell shell) throws IOException {
    return shell.run("audit", line.operands(), line.flags());
  }
}
