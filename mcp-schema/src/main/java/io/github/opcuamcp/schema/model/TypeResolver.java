package io.github.opcuamcp.schema.model;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.types.DataType;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Types that are known without a server. Ids carry a namespace URI. The pack knows namespace 0
 * itself, and asks for an id in it only if it lacks that type. Calls overlap, so an implementation
 * must be thread-safe.
 */
public interface TypeResolver {
  /** The URIs that {@code ns=1}, {@code ns=2} and so on stand for. */
  List<String> namespaces();

  /** A structure's definition lists its inherited fields too. */
  Optional<DataType> find(NodeAddress id);

  /** The types whose ids are in a namespace, always in one order. Only a bounded part is read. */
  Stream<DataType> typesIn(String namespaceUri);

  /** The type that has this encoding, for the error that says so. */
  default Optional<DataType> findByEncoding(NodeAddress encodingId) {
    return Optional.empty();
  }

  /** The namespace of a type's BrowseName, where it is not that of its id. */
  default Optional<String> browseNamespace(NodeAddress id) {
    return Optional.empty();
  }

  /** The XML namespace of a model's values, where the model declares one. */
  default Optional<String> xmlSchemaUri(String namespaceUri) {
    return Optional.empty();
  }

  /** A resolver that adds nothing to namespace 0. */
  static TypeResolver none() {
    return of(List.of());
  }

  /** A resolver of exactly these types. */
  static TypeResolver of(Collection<DataType> types) {
    Map<NodeAddress, DataType> byId = new LinkedHashMap<>();
    types.forEach(type -> byId.put(type.id(), type));
    return new FixedTypes(byId);
  }
}
