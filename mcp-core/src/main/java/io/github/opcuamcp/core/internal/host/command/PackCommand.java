package io.github.opcuamcp.core.internal.host.command;

import java.io.PrintStream;
import java.util.List;

/**
 * A command that needs no settings.
 *
 * @param help its lines in {@code --help}
 */
public record PackCommand(String name, String help, Runner runner) {
  /** Gives the exit code. */
  @FunctionalInterface
  public interface Runner {
    int run(List<String> operands, PrintStream out, PrintStream err);
  }
}
