package io.github.opcuamcp.core.policy;

import com.fasterxml.jackson.databind.node.NullNode;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.Glob;
import io.github.opcuamcp.core.settings.Rule;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.tool.Change;
import io.github.opcuamcp.core.tool.Decision;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.ServerIdentity;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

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
    if (change.kind() == Change.Kind.OTHER) {
      return Decision.deny(
          "Server "
              + server.name()
              + " permits only the writes and method calls of its rules, and this change is neither.",
          "No rule can permit it. The operator would have to remove the rules of servers."
              + server.name()
              + ", and allow "
              + change.effect().key()
              + ".");
    }
    List<Rule> rules = change.kind() == Change.Kind.WRITE ? server.write() : server.call();
    String setting = "servers." + server.name() + "." + section(change);
    String hint = "Only the operator can change " + setting + " in the settings file.";
    ServerIdentity identity = change.server();
    List<Rule> matching =
        rules.stream()
            .filter(
                rule ->
                    matches(rule.target(), change.target(), identity)
                        && rule.object()
                            .map(
                                object ->
                                    matches(
                                        object,
                                        change.details().getOrDefault(Change.OBJECT, ""),
                                        identity))
                            .orElse(true))
            .toList();
    // The node that a broken rule was meant to limit may now be any of those that a wildcard
    // matches.
    boolean named = matching.stream().anyMatch(Rule::isLiteral);
    Optional<String> fault =
        (named
                ? matching.stream().filter(Rule::isLiteral)
                : Stream.concat(server.write().stream(), server.call().stream()))
            .flatMap(rule -> rule.fault(identity::faultOf).stream())
            .findFirst();
    if (fault.isPresent()) {
      return Decision.deny(
          named
              ? fault.get()
              : matching.isEmpty()
                  ? "Server "
                      + server.name()
                      + " permits only the targets of its rules, and "
                      + change.target()
                      + " is not one. "
                      + fault.get()
                  : "No wildcard rule of "
                      + server.name()
                      + " permits anything while another rule is broken. "
                      + fault.get(),
          hint);
    }
    if (matching.isEmpty()) {
      return Decision.deny(
          "Server "
              + server.name()
              + " permits only the targets of its rules, and "
              + change.target()
              + " is not one.",
          hint);
    }
    // A wide pattern must not lift the limits that a narrower rule sets. So rules that name the
    // target itself decide; without one,
    // every pattern that matches must agree. Rules with the same patterns are alternatives.
    List<Rule> exact = matching.stream().filter(rule -> rule.target().isLiteral()).toList();
    List<Rule> deciding = exact.isEmpty() ? matching : exact;
    for (Rule rule : deciding) {
      Optional<String> violation = violation(rule, change);
      if (violation.isPresent()
          && deciding.stream()
              .noneMatch(
                  other ->
                      id(other.target(), identity).equals(id(rule.target(), identity))
                          && other
                              .object()
                              .map(object -> id(object, identity))
                              .equals(rule.object().map(object -> id(object, identity)))
                          && violation(other, change).isEmpty())) {
        return Decision.deny(
            "The rule for " + rule.target() + " refuses the value: " + violation.get() + ".", hint);
      }
    }
    return Decision.permit("rule " + setting + " " + deciding.get(0).target());
  }

  private static String id(Glob glob, ServerIdentity server) {
    return Optional.ofNullable(server.ruleNodes().get(glob.pattern()))
        .flatMap(ServerIdentity.RuleNode::id)
        .orElse(glob.pattern());
  }

  private static boolean matches(Glob glob, String node, ServerIdentity server) {
    return server.ruleNodes().containsKey(glob.pattern())
        ? id(glob, server).equals(node)
        : glob.matches(node);
  }

  private static Optional<String> violation(Rule rule, Change change) {
    return rule.limits()
        .violation(
            change.newValue().orElse(NullNode.instance),
            Optional.ofNullable(change.details().get(Change.NEW_LABEL)));
  }

  private static String section(Change change) {
    return change.kind() == Change.Kind.CALL ? "call" : "write";
  }
}
