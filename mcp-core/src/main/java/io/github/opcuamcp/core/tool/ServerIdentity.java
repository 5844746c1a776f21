package io.github.opcuamcp.core.tool;

import java.util.Set;

/**
 * The server or bridge that a change goes to.
 *
 * @param name what the caller calls it. Anyone can choose a name, so it grants nothing
 * @param configuredAs the configured servers at this very address, whose rules apply
 * @param resembles configured servers at another address that it cannot be told apart from
 */
public record ServerIdentity(
    String name, String url, Set<String> configuredAs, Set<String> resembles) {
  public ServerIdentity {
    configuredAs = Set.copyOf(configuredAs);
    resembles = Set.copyOf(resembles);
  }

  /** Something that is no configured OPC UA server, such as a bridge. */
  public static ServerIdentity of(String name, String url) {
    return new ServerIdentity(name, url, Set.of(), Set.of());
  }
}
