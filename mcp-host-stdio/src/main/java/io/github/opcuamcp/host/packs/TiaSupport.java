package io.github.opcuamcp.host.packs;

import io.github.opcuamcp.host.internal.app.App;
import io.github.opcuamcp.host.internal.app.PackCheckup;
import java.io.PrintStream;

/**
 * The TIA pack's part of {@code doctor}.
 *
 * @deprecated Use the pack's BridgeDoctor.
 */
@Deprecated
public final class TiaSupport {
  private final App app;

  TiaSupport(App app) {
    this.app = app;
  }

  /** Prints the bridge's checks if the profile is selected. Returns false if one failed. */
  public boolean doctor(Host host, PrintStream out) {
    return app.packs().stream()
        .filter(pack -> pack.factory().profile().equals("tia"))
        .allMatch(pack -> PackCheckup.run(pack, out));
  }
}
