package io.github.opcuamcp.core.tool;

import java.util.Map;

/**
 * Who makes a call. A caller owns the sessions, jobs, tokens and files that it creates.
 *
 * @param id the host's stable name for the caller; ownership goes by this alone
 * @param attributes whatever the host's policy needs, such as roles
 */
public record Caller(String id, Map<String, String> attributes) {
  /** The one user of a host that has no logins, such as the stdio host. */
  public static final Caller LOCAL = of("local");

  public Caller {
    if (id.isBlank()) {
      throw new IllegalArgumentException("A caller needs an id");
    }
    attributes = Map.copyOf(attributes);
  }

  public static Caller of(String id) {
    return new Caller(id, Map.of());
  }
}
