package io.github.opcuamcp.tia.internal.factory;

import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.tia.TiaSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The {@code tia} section of the settings file. */
public record TiaSection(
    @Bounds(min = 1, max = DAY_MS) Optional<Long> timeoutMs,
    @Bounds(min = 1, max = DAY_MS) Optional<Long> slowTimeoutMs,
    @Bounds(min = 1, max = DAY_MS) Optional<Long> connectTimeoutMs,
    @Bounds(min = 1, max = DAY_MS) Optional<Long> softDeadlineMs,
    @Bounds(min = 1, max = DAY_MS) Optional<Long> planTtlMs,
    Optional<Boolean> readOnly,
    @Default("{}") Map<String, String> routes) {
  static final int DAY_MS = 86_400_000;

  /** The environment's settings, with this section's and the bridge's address over them. */
  TiaSettings over(Map<String, String> environment, Optional<String> bridge) {
    Map<String, String> variables = new HashMap<>(environment);
    // So a demo cannot reach a real bridge because of a variable that was set for something else.
    bridge.ifPresent(unused -> variables.remove(TiaFactory.BRIDGE_VARIABLE));
    TiaSettings.Builder tia = TiaSettings.builder().environment(variables);
    timeoutMs.map(Duration::ofMillis).ifPresent(tia::timeout);
    slowTimeoutMs.map(Duration::ofMillis).ifPresent(tia::slowTimeout);
    connectTimeoutMs.map(Duration::ofMillis).ifPresent(tia::connectTimeout);
    softDeadlineMs.map(Duration::ofMillis).ifPresent(tia::softDeadline);
    planTtlMs.map(Duration::ofMillis).ifPresent(tia::planTtl);
    readOnly.ifPresent(tia::readOnly);
    routes.forEach((name, route) -> at("tia.routes." + name, () -> tia.route(name, route)));
    bridge.ifPresent(
        url -> at("--tia-bridge (tiaBridge in the settings file)", () -> tia.bridge(url)));
    return tia.build();
  }

  private static void at(String setting, Runnable set) {
    try {
      set.run();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(setting + " " + e.getMessage(), e);
    }
  }
}
