package io.github.opcuamcp.schema.model;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.types.DataType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A record, so that two packs with the same types are one to Guice. */
record FixedTypes(Map<NodeAddress, DataType> byId) implements TypeResolver {
  @Override
  public List<String> namespaces() {
    return byId.keySet().stream()
        .filter(id -> !id.isStandard())
        .map(TypeClosure::namespaceOf)
        .distinct()
        .toList();
  }

  @Override
  public Optional<DataType> find(NodeAddress id) {
    return Optional.ofNullable(byId.get(id));
  }

  @Override
  public Stream<DataType> typesIn(String namespaceUri) {
    return byId.values().stream()
        .filter(type -> TypeClosure.namespaceOf(type.id()).equals(namespaceUri));
  }
}
