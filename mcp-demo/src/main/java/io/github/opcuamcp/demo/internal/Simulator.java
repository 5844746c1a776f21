package io.github.opcuamcp.demo.internal;

import io.github.opcuamcp.demo.tia.BridgeSimulator;
import java.util.Optional;

/** A running simulator of something that a pack reaches by URL. */
public record Simulator(String url, AutoCloseable process) {
  /** Starts the simulator that can stand in for a setting, if there is one. */
  public static Optional<Simulator> startFor(String key) {
    if (!key.equals("tiaBridge")) {
      return Optional.empty();
    }
    BridgeSimulator bridge = BridgeSimulator.start();
    return Optional.of(new Simulator(bridge.url(), bridge));
  }
}
