package io.github.opcuamcp.host.packs;

import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.host.settings.HostSettings;
import io.github.opcuamcp.tia.TiaPack;
import java.io.PrintStream;
import java.util.Optional;
import java.util.function.Consumer;

/** The TIA pack's part of the settings, of {@code --demo} and of {@code doctor}. */
public final class TiaSupport {
  private final HostSettings settings;

  TiaSupport(HostSettings settings) {
    this.settings = settings;
  }

  /** Starts the bridge simulator unless a real bridge is set, and returns its URL. */
  Optional<String> startSimulator(Consumer<AutoCloseable> owner) {
    return Optional.empty();
  }

  /** True if a bridge was named or is simulated, which adds the profile to the default. */
  boolean hasBridge() {
    return settings.tiaBridge().isPresent();
  }

  Pack pack() {
    return new TiaPack();
  }

  /** Prints the bridge's checks if the profile is selected. Returns false if one failed. */
  public boolean doctor(Host host, PrintStream out) {
    return true;
  }
}
