package io.github.opcuamcp.history.internal.factory;

import io.github.opcuamcp.core.internal.host.fit.Fit;
import java.util.Optional;

/** The history tools need a history: the server's, or a recording. */
public final class HistoryFit implements Fit {
  @Override
  public String profile() {
    return "history";
  }

  @Override
  public Optional<String> reason(Survey server) {
    return server.keepsHistory()
        ? Optional.of("the server keeps history")
        : Optional.of("questions about the recording").filter(unused -> server.recorded());
  }
}
