package io.github.opcuamcp.core.types;

import io.github.opcuamcp.core.address.NodeAddress;
import java.util.ArrayList;
import java.util.List;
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

  /** The supertype, then the types of the fields. */
  public List<NodeAddress> dependencies() {
    List<NodeAddress> ids = new ArrayList<>();
    supertype.ifPresent(ids::add);
    if (definition instanceof Definition.Structure structure) {
      structure.fields().forEach(field -> ids.add(field.type()));
    }
    return ids;
  }

  public DataType withDefinition(Definition other) {
    return new DataType(
        id, name, supertype, isAbstract, other, binaryEncoding, xmlEncoding, description);
  }
}
