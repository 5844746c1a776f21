package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.settings.EndpointUrl;
import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.settings.ServerOptions;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.settings.UserIdentity;
import java.util.Optional;

/**
 * A server to connect to, and how.
 *
 * @param mode empty for the most secure one offered
 * @param acceptedThumbprint a certificate that was accepted for this session alone
 * @param options a configured server's own; a session that a tool opens has none
 */
@Internal
public record Target(
    EndpointUrl url,
    Optional<SecurityMode> mode,
    Optional<String> policy,
    UserIdentity identity,
    Optional<String> acceptedThumbprint,
    ServerOptions options) {

  public Target(
      EndpointUrl url,
      Optional<SecurityMode> mode,
      Optional<String> policy,
      UserIdentity identity,
      Optional<String> acceptedThumbprint) {
    this(url, mode, policy, identity, acceptedThumbprint, ServerOptions.NONE);
  }

  public static Target of(ServerSettings server) {
    return new Target(
        server.url(),
        server.securityMode(),
        server.securityPolicy(),
        server.identity(),
        Optional.empty(),
        server.options());
  }

  public Target accepting(String thumbprint) {
    return new Target(url, mode, policy, identity, Optional.of(thumbprint), options);
  }

  Target withMode(SecurityMode fixed) {
    return new Target(url, Optional.of(fixed), policy, identity, acceptedThumbprint, options);
  }
}
