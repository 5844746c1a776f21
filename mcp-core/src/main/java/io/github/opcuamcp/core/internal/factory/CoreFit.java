package io.github.opcuamcp.core.internal.factory;

import io.github.opcuamcp.core.internal.host.fit.Fit;
import java.util.Optional;

/** Every server has use for the general tools. */
public final class CoreFit implements Fit {
  @Override
  public String profile() {
    return "core";
  }

  @Override
  public Optional<String> reason(Survey server) {
    return Optional.of("finding, reading and watching");
  }
}
