package io.github.opcuamcp.core.internal.space.notes;

import io.github.opcuamcp.core.address.NodeAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the notes say of one variable.
 *
 * @param node a NodeId or a path, as it is written
 */
public record VariableNote(
    String node,
    List<String> names,
    Optional<String> description,
    Map<Long, String> labels,
    Map<Long, String> bits,
    Optional<String> unit,
    Optional<Kind> kind,
    Optional<Boolean> sloped,
    Optional<Duration> loggedEvery) {
  /** What its numbers are. */
  public enum Kind {
    NUMBER,
    COUNTER,
    STATE,
    /** A quantity for each interval, which adds up. */
    AMOUNT
  }

  public NodeAddress address() {
    return NodeAddress.parseIdOrPath(node);
  }

  /** True if the text is the same NodeId or path, without asking a server. */
  public boolean isWritten(String text) {
    return node.equals(text)
        || address().toString().equals(NodeAddress.isBarePath(text) ? "/" + text : text);
  }
}
