package io.github.opcuamcp.core.internal.factory;

import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.PackContext;
import io.github.opcuamcp.core.PackFactory;

/** Makes {@link CorePack}. */
public final class CoreFactory implements PackFactory<PackFactory.NoSettings> {
  @Override
  public String profile() {
    return "core";
  }

  @Override
  public Class<NoSettings> settings() {
    return NoSettings.class;
  }

  @Override
  public Pack create(NoSettings settings, PackContext context) {
    return new CorePack();
  }
}
