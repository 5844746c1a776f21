package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.settings.EndpointUrl;
import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.settings.UserIdentity;
import java.util.Optional;

/**
 * A server to connect to, and how.
 *
 * @param mode empty for the most secure one offered
 * @param acceptedThumbprint a certificate that was accepted for this session alone
 */
@Internal
public record Target(
    EndpointUrl url,
    Optional<SecurityMode> mode,
    Optional<String> policy,
    UserIdentity identity,
    Optional<String> acceptedThumbprint) {
  public static Target of(ServerSettings server) {
    return new Target(
        server.url(),
        server.securityMode(),
        server.securityPolicy(),
        server.identity(),
        Optional.empty());
  }

  public Target accepting(String thumbprint) {
    return new Target(url, mode, policy, identity, Optional.of(thumbprint));
  }

  Target withMode(SecurityMode fixed) {
    return new Target(url, Optional.of(fixed), policy, identity, acceptedThumbprint);
  }
}
