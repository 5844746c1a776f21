package io.github.opcuamcp.core.types;

import io.github.opcuamcp.core.address.NodeAddress;
import java.util.Optional;

/**
 * A DataType. Its ids are portable, so it does not depend on a session.
 *
 * @param name the name part of the BrowseName
 */
public record DataType(
    NodeAddress id,
    String name,
    Optional<NodeAddress> supertype,
    boolean isAbstract,
    Definition definition,
    Optional<NodeAddress> binaryEncoding,
    Optional<NodeAddress> xmlEncoding,
    String description) {
  /** A type that is known by its id alone. */
  public static DataType unknown(NodeAddress id, String reason) {
    return new DataType(
        id,
        id.toString(),
        Optional.empty(),
        false,
        new Definition.Unknown(reason),
        Optional.empty(),
        Optional.empty(),
        "");
  }

  public DataType withDefinition(Definition other) {
    return new DataType(
        id, name, supertype, isAbstract, other, binaryEncoding, xmlEncoding, description);
  }
}
