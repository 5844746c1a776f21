package io.github.opcuamcp.http.internal.login;

import io.github.opcuamcp.core.policy.Access;
import io.github.opcuamcp.core.policy.Policy;
import io.github.opcuamcp.core.session.Clearance;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.Change;
import io.github.opcuamcp.core.tool.Decision;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.ServerIdentity;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Narrows the host's policy to each user's clearance. It permits nothing that the host's refuses.
 */
public final class UserPolicy implements Policy {

  private final Policy host;
  private final Function<Caller, Set<String>> servers;

  /** {@code servers} gives the configured and lent servers that a caller sees. */
  public UserPolicy(Policy host, Function<Caller, Set<String>> servers) {
    this.host = host;
    this.servers = servers;
  }

  @Override
  public Decision decide(Access access) {
    Clearance clearance = Clearance.of(access.caller());

    Optional<Change> governed =
        access
            .change()
            .filter(
                change ->
                    change.effect().compareTo(Effect.LOCAL) > 0
                        || change.permission().filter(name -> !name.isEmpty()).isPresent());
    if (governed.isEmpty()) {
      return host.decide(access);
    }
    ServerIdentity server = governed.get().server();
    String permission =
        governed.get().effect() == Effect.LOCAL
            ? governed.get().permission().orElseThrow()
            : governed.get().effect().key();
    // By address first, since a user names the sessions that it opens.
    List<String> reached =
        servers.apply(access.caller()).stream()
            .filter(name -> server.configuredAs().contains(name) || name.equals(server.name()))
            .toList();
    if (!clearance.allows(permission)
        || !reached.stream().allMatch(name -> clearance.allows(permission, name))) {
      return Clearance.lacking(permission);
    }
    Decision decision = host.decide(access);
    boolean namesHidden =
        Stream.concat(server.configuredAs().stream(), server.resembles().stream())
            .anyMatch(name -> !clearance.sees(name));
    return decision.permitted() || !namesHidden
        ? decision
        : Decision.deny(
            "The host's settings do not permit this change, so nothing was sent.",
            "Use the configured session, or ask the administrator.");
  }
}
