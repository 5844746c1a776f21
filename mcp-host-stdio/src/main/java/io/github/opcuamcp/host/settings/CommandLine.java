package io.github.opcuamcp.host.settings;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A command with its operands and flags.
 *
 * @deprecated Only the deprecated fronts use it.
 */
@Deprecated
public record CommandLine(String command, List<String> operands, Map<String, List<String>> flags) {
  public static CommandLine parse(List<String> arguments) {
    return of(
        UsageException.translating(
            () -> io.github.opcuamcp.host.internal.settings.CommandLine.parse(arguments)));
  }

  private static CommandLine of(io.github.opcuamcp.host.internal.settings.CommandLine line) {
    return new CommandLine(line.command(), line.operands(), line.flags());
  }

  io.github.opcuamcp.host.internal.settings.CommandLine internal() {
    return new io.github.opcuamcp.host.internal.settings.CommandLine(command, operands, flags);
  }

  public Optional<String> flag(String name) {
    return internal().flag(name);
  }

  public boolean isOn(String name) {
    return internal().isOn(name);
  }

  public List<String> operands(int least, int most, String usage) {
    return UsageException.translating(() -> internal().operands(least, most, usage));
  }

  public CommandLine with(String flag, String value) {
    return of(internal().with(flag, value));
  }

  public CommandLine without(String flag) {
    return of(internal().without(flag));
  }
}
