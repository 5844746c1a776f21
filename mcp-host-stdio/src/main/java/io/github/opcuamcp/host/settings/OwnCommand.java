package io.github.opcuamcp.host.settings;

import java.util.List;

/**
 * How to start this program again.
 *
 * @deprecated Only the deprecated fronts use it.
 */
@Deprecated
public final class OwnCommand {
  private OwnCommand() {}

  public static List<String> java() {
    return io.github.opcuamcp.host.internal.settings.OwnCommand.java();
  }

  public static List<String> asStarted() {
    return io.github.opcuamcp.host.internal.settings.OwnCommand.asStarted();
  }

  public static String line(String... arguments) {
    return io.github.opcuamcp.host.internal.settings.OwnCommand.line(arguments);
  }
}
