package io.github.opcuamcp.history.internal.factory;

import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.PackContext;
import io.github.opcuamcp.core.PackFactory;
import io.github.opcuamcp.history.HistoryPack;

/** Makes {@link HistoryPack}. */
public final class HistoryFactory implements PackFactory<PackFactory.NoSettings> {
  @Override
  public String profile() {
    return "history";
  }

  @Override
  public Class<NoSettings> settings() {
    return NoSettings.class;
  }

  @Override
  public Pack create(NoSettings settings, PackContext context) {
    return new HistoryPack();
  }
}
