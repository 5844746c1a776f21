package io.github.opcuamcp.core;

import com.fasterxml.jackson.databind.JsonNode;

/** A pack's part of the reply of {@code GetConfiguration}. It must hold no secret. */
public interface ConfigurationSection {
  /** The reply key, such as {@code tia}. */
  String name();

  JsonNode describe();
}
