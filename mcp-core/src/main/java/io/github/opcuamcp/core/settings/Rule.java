package io.github.opcuamcp.core.settings;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.Internal;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Permits writes to the matching nodes, or calls of the matching methods.
 *
 * @param target a NodeId in its {@code nsu=} form, since an index can come to mean another
 *     namespace; or a path
 * @param object for a method, the objects that it may be called on; empty for any
 * @param place where it stands in a settings file, or empty
 */
public record Rule(Glob target, Optional<Glob> object, ValueLimits limits, String place) {
  private static final Pattern PORTABLE = Pattern.compile("(?s)(nsu=.+|[isgb]=.+|\\*)");

  public Rule {
    target = portable(target);
    object = object.map(Rule::portable);
  }

  public Rule(Glob target, Optional<Glob> object, ValueLimits limits) {
    this(target, object, limits, "");
  }

  public static Rule of(String target) {
    return of(target, ValueLimits.ANY);
  }

  public static Rule of(String target, ValueLimits limits) {
    return new Rule(new Glob(target), Optional.empty(), limits);
  }

  public Rule at(String line) {
    return new Rule(target, object, limits, line);
  }

  /** True if neither its target nor its object has a wildcard. */
  public boolean isLiteral() {
    return target.isLiteral() && object.map(Glob::isLiteral).orElse(true);
  }

  /** Why it permits nothing now, given what the nodes that rules name have turned out to be. */
  @Internal
  public Optional<String> fault(Function<String, Optional<String>> faultOf) {
    return Stream.concat(Stream.of(target), object.stream())
        .flatMap(
            glob ->
                faultOf
                    .apply(glob.pattern())
                    .map(
                        fault ->
                            "The rule for "
                                + glob
                                + (place.isEmpty() ? "" : " (" + place + ")")
                                + " permits nothing: "
                                + fault
                                + ".")
                    .stream())
        .findFirst();
  }

  /** True for an id that a download can give to another node. */
  @Internal
  public static boolean isVolatileId(Glob glob) {
    return glob.pattern().startsWith("nsu=")
        && !glob.pattern().startsWith("nsu=" + NodeAddress.UA_NAMESPACE + ";");
  }

  private static Glob portable(Glob glob) {
    String text = glob.pattern();
    if (PORTABLE.matcher(text).matches()) {
      return glob;
    }
    if (!text.startsWith("/") && !NodeAddress.isBarePath(text)) {
      throw new IllegalArgumentException(
          "must name its namespace by URI, as in nsu=urn:line1;s=Oven.Setpoint, because a server may renumber its namespaces; "
              + glob
              + " does not. ReadNode gives this form as portableNodeId, and a path will do too");
    }
    if (!glob.isLiteral()) {
      throw new IllegalArgumentException(
          "must be a path without a wildcard, since a node can have several paths, or a pattern that starts with nsu=; "
              + glob
              + " is neither");
    }
    return text.startsWith("/") ? glob : new Glob("/" + text);
  }
}
