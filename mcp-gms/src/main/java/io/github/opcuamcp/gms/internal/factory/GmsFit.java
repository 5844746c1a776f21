package io.github.opcuamcp.gms.internal.factory;

import io.github.opcuamcp.core.internal.host.fit.Fit;
import java.util.Optional;

/** The GMS tools need a server with that model. */
public final class GmsFit implements Fit {
  @Override
  public String profile() {
    return "gms";
  }

  @Override
  public Optional<String> reason(Survey server) {
    return Optional.of("the server has the model of geometric measuring systems")
        .filter(unused -> server.namespaces().contains("http://opcfoundation.org/UA/GMS/"));
  }
}
