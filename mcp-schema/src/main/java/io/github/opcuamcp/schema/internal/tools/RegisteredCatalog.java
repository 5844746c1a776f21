package io.github.opcuamcp.schema.internal.tools;

import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.core.types.TypeModel;
import io.github.opcuamcp.core.types.TypeSource;
import io.github.opcuamcp.core.value.ValueCodec;
import io.github.opcuamcp.schema.internal.Refusals;
import io.github.opcuamcp.schema.internal.StandardTypes;
import io.github.opcuamcp.schema.model.SchemaLimits;
import io.github.opcuamcp.schema.model.TypeClosure;
import io.github.opcuamcp.schema.model.TypeResolver;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Namespace 0, and the host's resolver, of which only a bounded part is ever read. */
final class RegisteredCatalog extends Catalog implements TypeSource {
  private TypeModel model = StandardTypes.model();

  RegisteredCatalog(SchemaLimits limits, TypeResolver resolver, Runnable checkpoint) {
    super(limits, resolver, checkpoint);
  }

  @Override
  NamespaceMap namespaces() {
    return NamespaceMap.of(resolver.namespaces().toArray(String[]::new));
  }

  @Override
  NodeAddress portable(NodeAddress given, String argument) {
    NodeAddress id = namespaces().portable(given);
    if (StandardTypes.model().find(id).isPresent()
        || (id.namespaceIndex() == 0 && resolver.find(id).isPresent())) {
      return id;
    }
    requireNamespace(namespaceText(id), argument);
    Optional<DataType> encoded =
        StandardTypes.model().findByEncoding(id).or(() -> resolver.findByEncoding(id));
    if (encoded.isPresent()) {
      throw ToolException.invalidArgument(
              argument, "is an encoding of " + Refusals.label(encoded.get()) + ", not a DataType")
          .withStatusCode("BadNotSupported")
          .withHint("Use " + encoded.get().id() + ".");
    }
    throw Refusals.unknownType(
        argument + " " + id + " is no registered DataType.",
        "schema_list_types lists a namespace's types. For a server's type, set options.source to Session.");
  }

  void requireNamespace(String uri, String argument) {
    if (namespaces().index(uri).isEmpty()) {
      throw unknownNamespace(
          argument,
          uri,
          "is not registered",
          "For a server's types, set options.source to Session. The operator can add a model with --nodeset.");
    }
  }

  Stream<DataType> typesIn(String uri) {
    TypeModel standard = StandardTypes.model();
    return uri.equals(NodeAddress.UA_NAMESPACE)
        ? Stream.concat(
            standard.types().stream()
                .filter(type -> !TypeClosure.isBuiltIn(type.id()))
                .sorted(Comparator.comparingLong(type -> type.id().standardNumber())),
            resolver.typesIn(uri).filter(type -> standard.find(type.id()).isEmpty()))
        : resolver.typesIn(uri);
  }

  @Override
  List<NodeAddress> members(String namespaceUri) {
    return typesIn(namespaceUri).limit(SchemaLimits.MAX_SCANNED + 1).map(DataType::id).toList();
  }

  @Override
  TypeModel load(Collection<NodeAddress> ids) {
    Map<NodeAddress, DataType> added = new LinkedHashMap<>();
    Deque<NodeAddress> wanted = new ArrayDeque<>(ids);
    while (!wanted.isEmpty()) {
      NodeAddress id = wanted.remove();
      if (model.find(id).isEmpty() && !added.containsKey(id)) {
        checkpoint.run();
        resolver
            .find(id)
            .ifPresent(
                type -> {
                  added.put(id, type);
                  wanted.addAll(type.dependencies());
                });
        if (added.size() > SchemaLimits.MAX_SCANNED) {
          throw tooMany();
        }
      }
    }
    if (!added.isEmpty()) {
      model = model.with(added.values());
    }
    return model;
  }

  @Override
  ValueCodec codec() {
    return new ValueCodec(namespaces(), this);
  }

  @Override
  public TypeModel withTypes(Collection<NodeAddress> ids) {
    return load(ids);
  }

  @Override
  public TypeModel withEncodings(Collection<NodeAddress> encodingIds) {
    return load(
        encodingIds.stream()
            .flatMap(id -> resolver.findByEncoding(id).stream())
            .map(DataType::id)
            .toList());
  }
}
