package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.EndpointUrl;
import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.settings.SecurityPolicies;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ToolException;
import jakarta.inject.Inject;
import java.util.List;

/** Decides what a caller may connect to, and with how little security. */
@Internal
public final class ConnectRules {
  private final CoreSettings settings;

  @Inject
  ConnectRules(CoreSettings settings) {
    this.settings = settings;
  }

  /** The configured servers that exist for a caller. */
  public List<ServerSettings> servers(Caller caller) {
    Clearance clearance = Clearance.of(caller);
    return settings.servers().stream().filter(server -> clearance.sees(server.name())).toList();
  }

  /** A user of a shared host gets the same refusal for another's server as for an unknown one. */
  public void requireAllowed(EndpointUrl url, Caller caller) {
    if (Clearance.of(caller).isNarrowed()
        && servers(caller).stream().noneMatch(server -> server.url().equals(url))) {
      throw ToolException.denied(
          "That address is not one of your servers.",
          "GetConnectionStatus lists yours. The administrator can add others to servers of your user or role.");
    }
    requireAllowed(url);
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
  public Target secured(Target asked, Caller caller) {
    requireAllowed(asked.url(), caller);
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
          String name =
              Clearance.of(caller).sees(server.name()) ? server.name() : "at " + asked.url();
          throw ToolException.denied(
              "Connect cannot lower the security of the configured server " + name + ".",
              "Leave securityMode and securityPolicy out, or use the session " + name + ".");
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
