package io.github.opcuamcp.core.settings;

import java.util.List;
import java.util.Optional;

/**
 * A configured server: a named session that connects on first use.
 *
 * @param securityMode empty for the most secure one offered
 * @param securityPolicy the part of the policy's URI after {@code #}; empty for the strongest
 * @param restricted true if only the rules permit changes, even when there are none
 */
public record ServerSettings(
    String name,
    EndpointUrl url,
    Optional<SecurityMode> securityMode,
    Optional<String> securityPolicy,
    UserIdentity identity,
    boolean restricted,
    List<Rule> write,
    List<Rule> call,
    ServerOptions options) {
  public ServerSettings {
    if (name.isBlank()) {
      throw new IllegalArgumentException("A server needs a name");
    }
    write = List.copyOf(write);
    call = List.copyOf(call);
    restricted = restricted || !write.isEmpty() || !call.isEmpty();
  }

  /** Anonymous, as secure as the server offers, with no rules. */
  public static ServerSettings of(String name, String url) {
    return new ServerSettings(
        name,
        EndpointUrl.parse(url),
        Optional.empty(),
        Optional.empty(),
        new UserIdentity.Anonymous(),
        false,
        List.of(),
        List.of(),
        ServerOptions.NONE);
  }

  public ServerSettings withSecurityMode(SecurityMode mode) {
    return new ServerSettings(
        name, url, Optional.of(mode), securityPolicy, identity, restricted, write, call, options);
  }

  public ServerSettings withSecurityPolicy(String policy) {
    return new ServerSettings(
        name, url, securityMode, Optional.of(policy), identity, restricted, write, call, options);
  }

  public ServerSettings withIdentity(UserIdentity user) {
    return new ServerSettings(
        name, url, securityMode, securityPolicy, user, restricted, write, call, options);
  }

  /** Permits these writes and calls, and no others. */
  public ServerSettings withRules(List<Rule> writes, List<Rule> calls) {
    return new ServerSettings(
        name, url, securityMode, securityPolicy, identity, true, writes, calls, options);
  }

  public ServerSettings withOptions(ServerOptions special) {
    return new ServerSettings(
        name, url, securityMode, securityPolicy, identity, restricted, write, call, special);
  }
}
