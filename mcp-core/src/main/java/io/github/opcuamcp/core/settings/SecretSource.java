package io.github.opcuamcp.core.settings;

import java.util.Optional;

/** Gives secrets by name, so that none passes through a conversation. */
@FunctionalInterface
public interface SecretSource {
  /** Holds no secret. */
  SecretSource NONE = name -> Optional.empty();

  Optional<String> secret(String name);
}
