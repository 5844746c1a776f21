package io.github.opcuamcp.core.policy;

import com.fasterxml.jackson.databind.node.NullNode;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.Rule;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.tool.Change;
import io.github.opcuamcp.core.tool.Decision;
import io.github.opcuamcp.core.tool.Effect;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;

/** Permits all reads, and the changes that {@code allow} or a server's rules name. */
public final class SettingsPolicy implements Policy {
  private final CoreSettings settings;

  @Inject
  public SettingsPolicy(CoreSettings settings) {
    this.settings = settings;
  }

  @Override
  public Decision decide(Access access) {
    return access.change().map(this::decide).orElseGet(() -> Decision.permit("changes nothing"));
  }

  private Decision decide(Change change) {
    if (change.effect() == Effect.READ || change.effect() == Effect.LOCAL) {
      return Decision.permit("stays in this process");
    }
    Decision byRule = null;
    for (ServerSettings server : settings.servers()) {
      boolean same = change.server().configuredAs().contains(server.name());
      if (server.restricted() && (same || change.server().resembles().contains(server.name()))) {
        Decision decision = byRules(server, change);
        if (!decision.permitted()) {
          return decision;
        }
        // Any server can claim another's identity, so a look-alike gets the limits, not the grant.
        byRule = same ? decision : byRule;
      }
    }
    if (byRule != null) {
      return byRule;
    }
    if (settings.sandboxes().containsKey(change.server().url())) {
      return Decision.permit("simulator");
    }
    String effect = change.effect().key();
    if (settings.allow().stream().anyMatch(permission -> permission.key().equals(effect))) {
      return Decision.permit("allow " + effect);
    }
    String rule =
        change.kind() == Change.Kind.OTHER
            ? ""
            : ", or add "
                + change.target()
                + " to the server's "
                + section(change)
                + " rules in the settings file";
    return Decision.deny(
        "Changes of the kind '" + effect + "' are switched off, so nothing was sent.",
        "The operator can start the host with --allow " + effect + rule + ".");
  }

  private static Decision byRules(ServerSettings server, Change change) {
    List<Rule> rules =
        switch (change.kind()) {
          case WRITE -> server.write();
          case CALL -> server.call();
          case OTHER -> List.of();
        };
    String setting = "servers." + server.name() + "." + section(change);
    String reason =
        "Server "
            + server.name()
            + " permits only the targets of its rules, and "
            + change.target()
            + " is not one.";
    for (Rule rule : rules) {
      if (rule.target().matches(change.target())
          && rule.object()
              .map(object -> object.matches(change.details().getOrDefault(Change.OBJECT, "")))
              .orElse(true)) {
        Optional<String> violation =
            rule.limits()
                .violation(
                    change.newValue().orElse(NullNode.instance),
                    Optional.ofNullable(change.details().get(Change.NEW_LABEL)));
        if (violation.isEmpty()) {
          return Decision.permit("rule " + setting + " " + rule.target());
        }
        reason = "The rule for " + rule.target() + " refuses the value: " + violation.get() + ".";
      }
    }
    return Decision.deny(
        reason, "Only the operator can change " + setting + " in the settings file.");
  }

  private static String section(Change change) {
    return change.kind() == Change.Kind.CALL ? "call" : "write";
  }
}
