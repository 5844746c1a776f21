package io.github.opcuamcp.schema.internal.tools;

import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.types.TypeModel;
import io.github.opcuamcp.core.value.ValueCodec;
import io.github.opcuamcp.schema.internal.ClosureWalk;
import io.github.opcuamcp.schema.internal.Refusals;
import io.github.opcuamcp.schema.internal.StandardTypes;
import io.github.opcuamcp.schema.model.SchemaLimits;
import io.github.opcuamcp.schema.model.TypeClosure;
import io.github.opcuamcp.schema.model.TypeResolver;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The types of one source, for one call. */
public abstract class Catalog {
  final SchemaLimits limits;
  final TypeResolver resolver;
  final Runnable checkpoint;

  Catalog(SchemaLimits limits, TypeResolver resolver, Runnable checkpoint) {
    this.limits = limits;
    this.resolver = resolver;
    this.checkpoint = checkpoint;
  }

  /** The source {@code Registered}, outside any call. */
  public static Catalog registered(SchemaLimits limits, TypeResolver resolver) {
    return new RegisteredCatalog(limits, resolver, () -> {});
  }

  abstract NamespaceMap namespaces();

  /** An argument's id with its namespace URI, which the source must have. */
  abstract NodeAddress portable(NodeAddress id, String argument);

  /** All that the source knows of these types and their dependencies. */
  abstract TypeModel load(Collection<NodeAddress> ids);

  /** The ids of all the namespace's types, or an error; never a part of them. */
  abstract List<NodeAddress> members(String namespaceUri);

  abstract ValueCodec codec();

  /** The closure of one type, which may be a built-in one. */
  public TypeClosure ofType(NodeAddress id) {
    return walk(List.of(id)).ofType(id, resolver::xmlSchemaUri);
  }

  /** The closure of the namespace that a type is in. */
  public TypeClosure ofNamespace(NodeAddress member) {
    String uri = TypeClosure.namespaceOf(member);
    Set<NodeAddress> members = new LinkedHashSet<>(members(uri));
    members.add(member);
    if (members.size() > SchemaLimits.MAX_SCANNED) {
      throw tooMany();
    }
    return walk(members).ofNamespace(uri, members, resolver::xmlSchemaUri);
  }

  TypeClosure ofTypes(Collection<NodeAddress> ids) {
    return walk(ids).ofTypes(ids);
  }

  private ClosureWalk walk(Collection<NodeAddress> ids) {
    return new ClosureWalk(load(ids), limits, checkpoint);
  }

  /** Refuses a built-in type, for the tools that describe a definition. */
  static void requireDefined(NodeAddress id) {
    if (TypeClosure.isBuiltIn(id)) {
      throw Refusals.unknownType(
          id
              + " is the built-in type "
              + StandardTypes.model().find(id).orElseThrow().name()
              + ", which has no definition.",
          "Name a structure or an enumeration; schema_list_types lists them.");
    }
  }

  static ToolException tooMany() {
    return Refusals.limit(
        "More than " + SchemaLimits.MAX_SCANNED + " DataTypes would have to be read.",
        "Use scope Type, on a smaller type.");
  }

  ToolException unknownNamespace(String argument, String namespace, String owner, String hint) {
    return ToolException.invalidArgument(
            argument, "names the namespace " + namespace + ", which " + owner)
        .withStatusCode("BadNotSupported")
        .withHint(hint)
        .withDetail("namespaces", Json.of(namespaces().uris()));
  }

  static String namespaceText(NodeAddress id) {
    return id.namespaceIndex() != 0 ? "index " + id.namespaceIndex() : TypeClosure.namespaceOf(id);
  }
}
