package io.github.opcuamcp.core.tool;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The server or bridge that a change goes to.
 *
 * @param name what the caller calls it. Anyone can choose a name, so it grants nothing
 * @param configuredAs the configured servers at this very address, whose rules apply
 * @param resembles configured servers at another address that it cannot be told apart from
 * @param ruleNodes what each node that those servers' rules name is now, by the rule's text
 * @param warning what a person should know before any change there
 */
public record ServerIdentity(
    String name,
    String url,
    Set<String> configuredAs,
    Set<String> resembles,
    Map<String, RuleNode> ruleNodes,
    Optional<String> warning) {
  /**
   * A node that a rule names, by its id or its path.
   *
   * @param id in its {@code nsu=} form; empty if the rule leads to no one node
   * @param path where the node lies now
   * @param fault why the rule permits nothing now
   */
  public record RuleNode(Optional<String> id, String path, Optional<String> fault) {}

  public ServerIdentity {
    configuredAs = Set.copyOf(configuredAs);
    resembles = Set.copyOf(resembles);
    ruleNodes = Map.copyOf(ruleNodes);
  }

  /** For a server whose rules are taken as they are written. */
  public ServerIdentity(String name, String url, Set<String> configuredAs, Set<String> resembles) {
    this(name, url, configuredAs, resembles, Map.of(), Optional.empty());
  }

  /** Why a rule that names this id or path permits nothing now. */
  public Optional<String> faultOf(String ruleText) {
    return Optional.ofNullable(ruleNodes.get(ruleText)).flatMap(RuleNode::fault);
  }

  /** Something that is no configured OPC UA server, such as a bridge. */
  public static ServerIdentity of(String name, String url) {
    return new ServerIdentity(name, url, Set.of(), Set.of());
  }
}
