package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.EndpointUrl;
import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.settings.SecurityPolicies;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.tool.ToolException;
import jakarta.inject.Inject;

/** Decides what a caller may connect to, and with how little security. */
@Internal
public final class ConnectRules {
  private final CoreSettings settings;

  @Inject
  ConnectRules(CoreSettings settings) {
    this.settings = settings;
  }

  /** Refuses a URL that is neither configured nor allowed. */
  public void requireAllowed(EndpointUrl url) {
    if (settings.servers().stream().noneMatch(server -> server.url().equals(url))
        && settings.allowEndpoints().stream().noneMatch(url::matches)) {
      throw ToolException.denied(
          url + " is not a server that this host may connect to.",
          "The operator can add it under servers or allowEndpoints in the settings file, or with --server NAME=URL.");
    }
  }

  /**
   * The target with the security of any configured server at its address; an error if it asks for
   * less.
   */
  public Target secured(Target asked) {
    requireAllowed(asked.url());
    Target target = asked;
    for (ServerSettings server : settings.servers()) {
      if (ServerIdentities.sameSocket(server.url(), asked.url())) {
        SecurityMode least = server.securityMode().orElse(SecurityMode.SIGN_AND_ENCRYPT);
        int leastPolicy =
            server
                .securityPolicy()
                .map(SecurityPolicies::strength)
                .orElse(
                    least == SecurityMode.NONE ? 0 : SecurityPolicies.strength("Basic256Sha256"));
        if (asked.mode().filter(mode -> mode.compareTo(least) < 0).isPresent()
            || asked
                .policy()
                .filter(policy -> SecurityPolicies.strength(policy) < leastPolicy)
                .isPresent()) {
          throw ToolException.denied(
              "Connect cannot lower the security of the configured server " + server.name() + ".",
              "Leave securityMode and securityPolicy out, or use the session "
                  + server.name()
                  + ".");
        } else if (asked.mode().isEmpty() && asked.policy().isEmpty()) {
          target =
              new Target(
                  asked.url(),
                  server.securityMode(),
                  server.securityPolicy(),
                  asked.identity(),
                  asked.acceptedThumbprint());
        }
      }
    }
    return target;
  }
}
