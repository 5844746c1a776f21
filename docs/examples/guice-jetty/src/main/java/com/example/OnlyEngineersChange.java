package com.example;

import io.github.opcuamcp.core.policy.Access;
import io.github.opcuamcp.core.policy.Policy;
import io.github.opcuamcp.core.policy.SettingsPolicy;
import io.github.opcuamcp.core.tool.Decision;
import io.github.opcuamcp.core.tool.Effect;
import jakarta.inject.Inject;

/** Narrows the default policy by the caller's role. */
record OnlyEngineersChange(SettingsPolicy settings) implements Policy {
  @Inject
  OnlyEngineersChange {}

  @Override
  public Decision decide(Access access) {
    boolean changes = access.effect().compareTo(Effect.LOCAL) > 0;
    if (changes && !"engineer".equals(access.caller().attributes().get("role"))) {
      return Decision.deny("Only engineers may change the plant.", "Ask the shift's engineer.");
    }
    return settings.decide(access);
  }
}
