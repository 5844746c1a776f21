package io.github.opcuamcp.host.command;

import io.github.opcuamcp.core.internal.platform.command.Printable;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.host.internal.app.Commands;
import io.github.opcuamcp.host.internal.settings.CommandLine;
import io.github.opcuamcp.host.internal.settings.Misuse;
import io.github.opcuamcp.host.settings.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/**
 * The process's streams and environment.
 *
 * @deprecated Run the command through {@link io.github.opcuamcp.host.Main}.
 */
@Deprecated
public record Shell(
    InputStream in, PrintStream out, PrintStream err, Map<String, String> environment) {
  /** An error for a terminal. A server's text in it cannot move the cursor. */
  public static String explain(ToolException failure) {
    return Printable.of(failure);
  }

  int run(String command, List<String> operands, Map<String, List<String>> flags)
      throws IOException {
    try {
      return Commands.run(
          new CommandLine(command, operands, flags),
          new io.github.opcuamcp.host.internal.app.Shell(in, out, err, environment));
    } catch (Misuse e) {
      throw UsageException.of(e);
    }
  }

  int runUnchecked(String command, List<String> operands, Map<String, List<String>> flags) {
    try {
      return run(command, operands, flags);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
