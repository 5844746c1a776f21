package io.github.opcuamcp.core.tool;

import java.time.Duration;
import java.util.regex.Pattern;

/**
 * How a tool presents itself.
 *
 * @param description says when to use the tool. Every conversation pays for its length
 * @param effect the most that the tool can change
 * @param timeout the deadline of one call, not counting the wait for a person
 */
public record ToolSpec(
    String name,
    String title,
    String description,
    Effect effect,
    boolean idempotent,
    boolean openWorld,
    Duration timeout) {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]{1,48}");

  public ToolSpec {
    if (!NAME.matcher(name).matches() || title.isBlank() || description.isBlank()) {
      throw new IllegalArgumentException(
          "Tool '" + name + "' needs a title, a description and a name that matches " + NAME);
    }
    description = description.strip();
  }

  public static ToolSpec readOnly(String name, String title, String description) {
    return of(Effect.READ, name, title, description);
  }

  /** A spec with a deadline of 30 seconds, idempotent only if it reads. */
  public static ToolSpec of(Effect effect, String name, String title, String description) {
    return new ToolSpec(
        name, title, description, effect, effect == Effect.READ, true, Duration.ofSeconds(30));
  }

  public boolean isReadOnly() {
    return effect == Effect.READ;
  }

  /** True if the tool can change something beyond this process and its transfer root. */
  public boolean isDestructive() {
    return effect.compareTo(Effect.LOCAL) > 0;
  }

  public ToolSpec withTimeout(Duration timeout) {
    return new ToolSpec(name, title, description, effect, idempotent, openWorld, timeout);
  }

  /** False for a tool that reaches no server or bridge. */
  public ToolSpec withOpenWorld(boolean openWorld) {
    return new ToolSpec(name, title, description, effect, idempotent, openWorld, timeout);
  }

  public ToolSpec withIdempotent(boolean idempotent) {
    return new ToolSpec(name, title, description, effect, idempotent, openWorld, timeout);
  }
}
