package io.github.opcuamcp.host.command;

import java.util.List;
import java.util.Map;

/**
 * {@code simaticml}.
 *
 * @deprecated Run the command through {@link io.github.opcuamcp.host.Main}.
 */
@Deprecated
public final class SimaticMlCommand {
  private SimaticMlCommand() {}

  public static int run(List<String> operands, Shell shell) {
    return shell.runUnchecked("simaticml", operands, Map.of());
  }
}
