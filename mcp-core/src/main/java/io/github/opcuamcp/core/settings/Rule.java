package io.github.opcuamcp.core.settings;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Permits writes to the matching nodes, or calls of the matching methods.
 *
 * @param target a NodeId in its {@code nsu=} form, since an index can come to mean another
 *     namespace
 * @param object for a method, the objects that it may be called on; empty for any
 */
public record Rule(Glob target, Optional<Glob> object, ValueLimits limits) {
  private static final Pattern PORTABLE = Pattern.compile("(?s)(nsu=.+|[isgb]=.+|\\*)");

  public Rule {
    requirePortable(target);
    object.ifPresent(Rule::requirePortable);
  }

  public static Rule of(String target) {
    return of(target, ValueLimits.ANY);
  }

  public static Rule of(String target, ValueLimits limits) {
    return new Rule(new Glob(target), Optional.empty(), limits);
  }

  private static void requirePortable(Glob glob) {
    if (!PORTABLE.matcher(glob.pattern()).matches()) {
      throw new IllegalArgumentException(
          "must name its namespace by URI, as in nsu=urn:line1;s=Oven.Setpoint, because a server may renumber its namespaces; "
              + glob
              + " does not. ReadNode gives this form as portableNodeId");
    }
  }
}
