package io.github.opcuamcp.recorder.internal.factory;

import io.github.opcuamcp.core.internal.host.fit.Fit;
import java.util.Optional;

/** Recording loads a controller, so only the operator's wish selects it. */
public final class RecorderFit implements Fit {
  @Override
  public String profile() {
    return "recorder";
  }

  @Override
  public Optional<String> reason(Survey server) {
    return Optional.of("recording").filter(unused -> server.recorded());
  }
}
