package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.Decision;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What one user of a shared host may reach and do. It travels in the caller's attributes, and only
 * narrows the host's own settings. A caller without one, such as the stdio host's, is not narrowed.
 */
@Internal
public final class Clearance {
  /** Starting a recording. The other permissions are the keys of {@link Permission}. */
  public static final String RECORD = "record";

  /** Saving plant notes. */
  public static final String NOTES = "notes";

  /** Stands for every server of the host. */
  public static final String ALL_SERVERS = "*";

  private static final String ALLOW = "opcua-mcp.allow";
  private static final String SERVER = "opcua-mcp.server.";

  /** Some permissions on some servers: a user's entry, or one of its roles. */
  public record Grant(Set<String> servers, Set<String> allow) {
    public Grant {
      servers = Set.copyOf(servers);
      allow = Set.copyOf(allow);
    }
  }

  private final Map<String, String> attributes;

  private Clearance(Map<String, String> attributes) {
    this.attributes = attributes;
  }

  public static Clearance of(Caller caller) {
    return new Clearance(caller.attributes());
  }

  /** Permissions stay with their grant's servers, so that two roles never add up to a third. */
  public static Caller caller(String id, Collection<Grant> grants) {
    Map<String, String> attributes = new HashMap<>(Map.of(ALLOW, ""));
    for (Grant grant : grants) {
      String allow = " " + String.join(" ", new TreeSet<>(grant.allow())) + " ";
      attributes.merge(ALLOW, allow, String::concat);
      grant.servers().forEach(server -> attributes.merge(key(server), allow, String::concat));
    }
    return new Caller(id, attributes);
  }

  private static String key(String server) {
    return SERVER + server.strip().toLowerCase(Locale.ROOT);
  }

  public boolean isNarrowed() {
    return attributes.containsKey(ALLOW);
  }

  /** Whether a configured or lent server exists for this caller. */
  public boolean sees(String server) {
    return !isNarrowed()
        || attributes.containsKey(key(server))
        || attributes.containsKey(key(ALL_SERVERS));
  }

  /** For what belongs to no server, such as an engineering project. */
  public boolean allows(String permission) {
    return !isNarrowed() || lists(ALLOW, permission);
  }

  public boolean allows(String permission, String server) {
    return !isNarrowed() || lists(key(server), permission) || lists(key(ALL_SERVERS), permission);
  }

  private boolean lists(String attribute, String permission) {
    return attributes.getOrDefault(attribute, "").contains(" " + permission + " ");
  }

  /** The refusal for a permission that the user lacks. */
  public static Decision lacking(String permission) {
    return Decision.deny(
        "You do not have the permission '" + permission + "' for this, so nothing was done.",
        "The administrator can add "
            + permission
            + " to allow of your user or role, under http in the settings file.");
  }
}
