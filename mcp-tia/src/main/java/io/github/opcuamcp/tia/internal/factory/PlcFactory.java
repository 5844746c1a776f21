package io.github.opcuamcp.tia.internal.factory;

import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.PackContext;
import io.github.opcuamcp.core.PackFactory;
import io.github.opcuamcp.tia.TiaPack;

/**
 * Makes the profile {@code plc}: the tools that need no bridge. It is never in the default profile.
 */
public final class PlcFactory implements PackFactory<PackFactory.NoSettings> {
  @Override
  public String profile() {
    return "plc";
  }

  @Override
  public Class<NoSettings> settings() {
    return NoSettings.class;
  }

  @Override
  public boolean isDefault(PackContext context) {
    return false;
  }

  @Override
  public Pack create(NoSettings settings, PackContext context) {
    return TiaPack.withoutBridge(profile());
  }
}
