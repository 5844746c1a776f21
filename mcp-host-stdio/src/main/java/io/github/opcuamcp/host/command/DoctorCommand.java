package io.github.opcuamcp.host.command;

import io.github.opcuamcp.host.settings.CommandLine;

/**
 * {@code doctor}.
 *
 * @deprecated Run the command through {@link io.github.opcuamcp.host.Main}.
 */
@Deprecated
public final class DoctorCommand {
  private DoctorCommand() {}

  public static int run(CommandLine line, Shell shell) {
    return shell.runUnchecked("doctor", line.operands(), line.flags());
  }
}
