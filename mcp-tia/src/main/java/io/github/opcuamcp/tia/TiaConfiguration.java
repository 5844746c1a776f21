package io.github.opcuamcp.tia;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.ConfigurationSection;
import io.github.opcuamcp.core.json.Json;
import jakarta.inject.Inject;
import java.util.TreeMap;

/** The pack's part of {@code GetConfiguration}. */
final class TiaConfiguration implements ConfigurationSection {
  private final TiaSettings settings;

  @Inject
  TiaConfiguration(TiaSettings settings) {
    this.settings = settings;
  }

  @Override
  public String name() {
    return "tia";
  }

  @Override
  public JsonNode describe() {
    return Json.object()
        .put("bridge", settings.bridge())
        .put("timeoutMs", settings.timeout().toMillis())
        .put("slowTimeoutMs", settings.slowTimeout().toMillis())
        .put("connectTimeoutMs", settings.connectTimeout().toMillis())
        .put("softDeadlineMs", settings.softDeadline().toMillis())
        .put("planTtlMs", settings.planTtl().toMillis())
        .put("readOnly", settings.readOnly())
        .set("routes", Json.of(new TreeMap<>(settings.routes())));
  }
}
