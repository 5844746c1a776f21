package io.github.opcuamcp.core.tool;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An MCP prompt: a task that chains tools.
 *
 * @param template the text, in which {@code {name}} stands for an argument
 */
public record Prompt(
    String name, String title, String description, List<Argument> arguments, String template) {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");

  /** An argument. It is required unless it has a fallback. */
  public record Argument(String name, String description, Optional<String> fallback) {}

  public Prompt {
    arguments = List.copyOf(arguments);
  }

  /** Fills the template in one pass, so that braces in a value stay text. */
  public String render(Map<String, ?> given) {
    Map<String, String> values = new HashMap<>();
    for (Argument argument : arguments) {
      values.put(
          argument.name(),
          Optional.ofNullable(given.get(argument.name()))
              .map(Object::toString)
              .filter(text -> !text.isBlank())
              .or(argument::fallback)
              .orElseThrow(() -> ToolException.invalidArgument(argument.name(), "is required")));
    }
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(
            found -> Matcher.quoteReplacement(values.getOrDefault(found.group(1), found.group())));
  }
}
