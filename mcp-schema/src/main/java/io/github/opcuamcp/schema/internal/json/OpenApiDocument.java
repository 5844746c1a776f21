package io.github.opcuamcp.schema.internal.json;

import static io.github.opcuamcp.schema.internal.json.Schemas.array;
import static io.github.opcuamcp.schema.internal.json.Schemas.combine;
import static io.github.opcuamcp.schema.internal.json.Schemas.integer;
import static io.github.opcuamcp.schema.internal.json.Schemas.properties;
import static io.github.opcuamcp.schema.internal.json.Schemas.string;
import static io.github.opcuamcp.schema.internal.json.Schemas.type;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.JsonName;
import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.core.types.Definition;
import io.github.opcuamcp.core.types.Wire;
import io.github.opcuamcp.schema.internal.StandardTypes;
import io.github.opcuamcp.schema.model.TypeClosure;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExpandedNodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.XmlElement;

/** The OpenAPI 3.0 description of the OPC UA Web API (OPC 10000-6, annex G). */
public final class OpenApiDocument {
  /** The services that a document has. */
  public enum ServiceSet {
    @JsonName("AllServices")
    ALL_SERVICES,
    @JsonName("Sessionless")
    SESSIONLESS;

    public List<String> operations() {
      return this == SESSIONLESS ? OPERATIONS.subList(0, 8) : OPERATIONS;
    }
  }

  /** The first eight need no session. */
  private static final List<String> OPERATIONS =
      List.of(
          """
      Read Write HistoryRead HistoryUpdate Call Browse BrowseNext TranslateBrowsePathsToNodeIds
      RegisterNodes UnregisterNodes FindServers GetEndpoints CreateSession ActivateSession
      CloseSession Cancel CreateMonitoredItems ModifyMonitoredItems SetMonitoringMode
      SetTriggering DeleteMonitoredItems CreateSubscription ModifySubscription
      SetPublishingMode Publish Republish TransferSubscriptions DeleteSubscriptions
      """
              .strip()
              .split("\\s+"));

  private final TypeClosure closure;
  private final Set<OpcUaDataType> usedBuiltIns = EnumSet.noneOf(OpcUaDataType.class);
  private final Deque<OpcUaDataType> pendingBuiltIns = new ArrayDeque<>();

  private OpenApiDocument(TypeClosure closure) {
    this.closure = closure;
  }

  /** The request and response types of a service set. */
  public static List<NodeAddress> messages(ServiceSet services) {
    Set<String> names =
        services.operations().stream()
            .flatMap(operation -> Stream.of(operation + "Request", operation + "Response"))
            .collect(Collectors.toSet());
    return StandardTypes.model().types().stream()
        .filter(type -> names.contains(type.name()))
        .map(DataType::id)
        .toList();
  }

  /** Without {@code schemas}, the closure of {@link #messages}, every body is just an object. */
  public static void write(
      ServiceSet services,
      Optional<String> serverUrl,
      Optional<TypeClosure> schemas,
      OutputStream out)
      throws IOException {
    ObjectNode root = Json.object().put("openapi", "3.0.4");
    root.putObject("info").put("title", "OPC UA Web API").put("version", "1.5.7");
    serverUrl.ifPresent(url -> root.putArray("servers").addObject().put("url", url));
    ObjectNode paths = root.putObject("paths");
    Function<String, ObjectNode> content =
        name ->
            properties(
                "application/json",
                properties("schema", schemas.isPresent() ? reference(name) : type("object")));
    for (String operation : services.operations()) {
      String path =
          operation.equals("TranslateBrowsePathsToNodeIds")
              ? "translate"
              : operation.toLowerCase(Locale.ROOT);
      ObjectNode post = paths.putObject("/" + path).putObject("post").put("operationId", operation);
      post.putObject("requestBody")
          .put("required", true)
          .set("content", content.apply(operation + "Request"));
      post.putObject("responses")
          .putObject("200")
          .put("description", operation + "Response")
          .set("content", content.apply(operation + "Response"));
    }
    schemas.ifPresent(
        closure ->
            root.putObject("components").set("schemas", new OpenApiDocument(closure).components()));
    JsonOutput.write(out, json -> json.members(root));
  }

  private static ObjectNode reference(String name) {
    return Json.object().put("$ref", "#/components/schemas/" + name);
  }

  private ObjectNode components() {
    ObjectNode components = Json.object();
    closure.types().forEach(type -> components.set(type.name(), define(type)));
    while (!pendingBuiltIns.isEmpty()) {
      OpcUaDataType builtIn = pendingBuiltIns.remove();
      ObjectNode schema =
          type("object").set("properties", BuiltInSchemas.members(builtIn, this::builtIn));
      components.set(
          builtIn.name(),
          schema.put("additionalProperties", builtIn == OpcUaDataType.ExtensionObject));
    }
    return components;
  }

  /** No service message has a union, an optional field or a matrix. */
  private ObjectNode define(DataType type) {
    if (type.definition() instanceof Definition.Enumeration items) {
      ObjectNode schema = type("integer").put("format", "int32");
      ArrayNode numbers = schema.putArray("enum");
      items.items().forEach(item -> numbers.add(item.value()));
      return schema.set(
          "x-enum-varnames",
          Schemas.texts(items.items().stream().map(Definition.Item::name).toList()));
    } else if (!(type.definition() instanceof Definition.Structure)) {
      return builtIn(closure.wire(type).builtIn());
    }
    ObjectNode schema = type("object");
    Optional<DataType> base = closure.base(type);
    base.ifPresent(parent -> schema.putArray("allOf").add(reference(parent.name())));
    int inherited =
        base.flatMap(closure::structure).map(parent -> parent.fields().size()).orElse(0);
    ObjectNode members = schema.putObject("properties");
    closure.structure(type).orElseThrow().fields().stream()
        .skip(inherited)
        .forEach(field -> members.set(field.name(), field(field)));
    return schema;
  }

  private ObjectNode field(Definition.Field field) {
    Wire wire = closure.model().wire(field);
    ObjectNode scalar =
        closure
            .namedType(wire)
            .map(type -> reference(type.name()))
            .orElseGet(() -> builtIn(wire.builtIn()));
    if (field.valueRank() == -1) {
      return scalar;
    }
    // OpenAPI 3.0 ignores whatever stands beside a $ref.
    return array(
        !Schemas.isNullable(wire.builtIn())
            ? scalar
            : (scalar.has("$ref") ? combine("allOf", scalar) : scalar).put("nullable", true));
  }

  private ObjectNode builtIn(OpcUaDataType builtIn) {
    return switch (builtIn) {
      case Boolean -> type("boolean");
      case SByte, Byte, Int16, UInt16 -> integer(builtIn).put("format", "int32");
      case Int32 -> type("integer").put("format", "int32");
      case UInt32 -> integer(builtIn).put("format", "int64");
      case Int64 -> string("int64");
      case UInt64 -> string("uint64");
      case Float, Double ->
          combine(
              "oneOf",
              type("number").put("format", builtIn.name().toLowerCase(Locale.ROOT)),
              Schemas.notANumber());
      case String, XmlElement -> type("string");
      case DateTime -> string("date-time");
      case Guid -> string("uuid");
      case ByteString -> string("byte");
      case NodeId, ExpandedNodeId, QualifiedName -> string("Ua" + builtIn.name());
      default -> {
        if (usedBuiltIns.add(builtIn)) {
          pendingBuiltIns.add(builtIn);
        }
        yield reference(builtIn.name());
      }
    };
  }
}
