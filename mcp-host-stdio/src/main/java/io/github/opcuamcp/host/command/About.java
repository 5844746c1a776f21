package io.github.opcuamcp.host.command;

import io.github.opcuamcp.host.internal.app.Commands;
import java.util.List;
import java.util.Map;

/**
 * {@code --help} and {@code --version}.
 *
 * @deprecated Run the command through {@link io.github.opcuamcp.host.Main}.
 */
@Deprecated
public final class About {
  private About() {}

  public static String version() {
    return Commands.version();
  }

  public static int printVersion(Shell shell) {
    return shell.runUnchecked("version", List.of(), Map.of());
  }

  public static int help(Shell shell) {
    return shell.runUnchecked("help", List.of(), Map.of());
  }
}
