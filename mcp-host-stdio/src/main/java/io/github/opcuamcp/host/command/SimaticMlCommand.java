package io.github.opcuamcp.host.command;

import java.util.List;

/** {@code simaticml show FILE} and {@code simaticml diff A B}. */
public final class SimaticMlCommand {
  private SimaticMlCommand() {}

  public static int run(List<String> operands, Shell shell) {
    shell.err().println("Usage: opcua-mcp simaticml show FILE, or simaticml diff A B");
    return 2;
  }
}
