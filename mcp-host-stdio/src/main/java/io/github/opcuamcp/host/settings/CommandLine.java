package io.github.opcuamcp.host.settings;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A command with its operands and flags. It is parsed by hand because picocli would add a third to
 * the time to the first reply.
 *
 * @param flags each flag's values in order, by its name without the dashes
 */
public record CommandLine(String command, List<String> operands, Map<String, List<String>> flags) {
  private static final List<String> COMMANDS =
      List.of(
          "serve",
          "demo",
          "tools",
          "call",
          "doctor",
          "trust",
          "init",
          "approve",
          "audit",
          "simaticml",
          "help",
          "version");
  private static final List<String> SETTINGS =
      List.of(
          "config",
          "no-env",
          "server",
          "demo",
          "profile",
          "include",
          "exclude",
          "allow",
          "approval",
          "ask",
          "transfer-root",
          "max-transfer-bytes",
          "max-reply-bytes",
          "state-dir",
          "audit-reads",
          "nodeset",
          "tia-bridge");
  private static final Map<String, List<String>> OWN_FLAGS =
      Map.of(
          "demo",
          List.of("out", "state-dir"),
          "tools",
          List.of("json"),
          "trust",
          List.of("thumbprint"),
          "init",
          List.of("name", "username", "password-env", "security-mode", "thumbprint", "tolerate"));
  private static final Set<String> SWITCHES = Set.of("demo", "no-env", "audit-reads", "json");
  private static final Set<String> REPEATABLE =
      Set.of("server", "include", "exclude", "nodeset", "allow", "profile");

  public static CommandLine parse(List<String> arguments) {
    List<String> words = new ArrayList<>();
    Map<String, List<String>> flags = new LinkedHashMap<>();
    Deque<String> rest = new ArrayDeque<>(arguments);
    while (!rest.isEmpty()) {
      String argument = rest.remove();
      if (List.of("--help", "-h", "--version", "-V").contains(argument)) {
        return new CommandLine(argument.contains("h") ? "help" : "version", List.of(), Map.of());
      } else if (argument.equals("--")) {
        words.addAll(rest);
        rest.clear();
      } else if (argument.startsWith("--")) {
        String[] parts = argument.substring(2).split("=", 2);
        boolean takesNext =
            parts.length == 1
                && !SWITCHES.contains(parts[0])
                && !rest.isEmpty()
                && !rest.element().startsWith("--");
        flags
            .computeIfAbsent(parts[0], unused -> new ArrayList<>())
            .add(
                parts.length == 2
                    ? parts[1]
                    : takesNext ? rest.remove() : SWITCHES.contains(parts[0]) ? "true" : "");
      } else {
        words.add(argument);
      }
    }
    String command = words.isEmpty() ? "serve" : words.remove(0);
    if (!COMMANDS.contains(command)) {
      throw new UsageException(
          "There is no command " + Json.excerpt(command) + ". " + Spelling.hint(command, COMMANDS));
    }
    flags.forEach((flag, values) -> check(command, flag, values));
    return new CommandLine(command, words, flags);
  }

  private static void check(String command, String flag, List<String> values) {
    List<String> valid =
        new ArrayList<>(
            Set.of("demo", "audit", "simaticml").contains(command) ? List.of() : SETTINGS);
    valid.addAll(OWN_FLAGS.getOrDefault(command, List.of()));
    if (!valid.contains(flag)) {
      throw new UsageException(
          command
              + " has no flag --"
              + flag
              + ". "
              + Spelling.hint("--" + flag, valid.stream().map(name -> "--" + name).toList()));
    } else if (values.contains("")) {
      throw new UsageException("--" + flag + " needs a value. See --help.");
    } else if (values.size() > 1 && !REPEATABLE.contains(flag)) {
      throw new UsageException("--" + flag + " is given twice.");
    }
  }

  public Optional<String> flag(String name) {
    return flags.getOrDefault(name, List.of()).stream().findFirst();
  }

  public boolean isOn(String name) {
    return flag(name).filter(value -> !value.equals("false")).isPresent();
  }

  /** The operands, which must number from {@code least} to {@code most}. */
  public List<String> operands(int least, int most, String usage) {
    if (operands.size() < least || operands.size() > most) {
      throw new UsageException("Usage: opcua-mcp " + usage);
    }
    return operands;
  }

  public CommandLine with(String flag, String value) {
    Map<String, List<String>> changed = new LinkedHashMap<>(flags);
    changed.put(flag, List.of(value));
    return new CommandLine(command, operands, changed);
  }

  public CommandLine without(String flag) {
    Map<String, List<String>> changed = new LinkedHashMap<>(flags);
    changed.remove(flag);
    return new CommandLine(command, operands, changed);
  }
}
