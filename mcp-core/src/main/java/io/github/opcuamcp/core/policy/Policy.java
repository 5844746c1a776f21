package io.github.opcuamcp.core.policy;

import io.github.opcuamcp.core.tool.Decision;

/** Decides every call and resource read. A host may replace it, or wrap {@link SettingsPolicy}. */
@FunctionalInterface
public interface Policy {
  Decision decide(Access access);
}
