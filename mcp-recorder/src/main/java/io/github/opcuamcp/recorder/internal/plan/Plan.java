package io.github.opcuamcp.recorder.internal.plan;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The recorder's settings. Servers go by their {@link #key}. */
public record Plan(
    Location location,
    Limits limits,
    Map<String, List<Target>> targets,
    Map<String, Integer> itemLimits) {
  private static final int DEFAULT_MAX_ITEMS = 250;

  /** Session names ignore case. */
  public static String key(String server) {
    return server.strip().toLowerCase(Locale.ROOT);
  }

  public List<Target> targetsOf(String server) {
    return targets.getOrDefault(key(server), List.of());
  }

  public int maxItems(String server) {
    return itemLimits.getOrDefault(key(server), DEFAULT_MAX_ITEMS);
  }
}
