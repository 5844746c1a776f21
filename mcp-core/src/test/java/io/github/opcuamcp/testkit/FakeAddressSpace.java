package io.github.opcuamcp.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.encoding.DefaultEncodingContext;
import org.eclipse.milo.opcua.stack.core.types.UaStructuredType;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.Matrix;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.enumerated.BrowseDirection;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.eclipse.milo.opcua.stack.core.types.enumerated.StructureType;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseDescription;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseNextRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseNextResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowsePath;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowsePathResult;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowsePathTarget;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseResult;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.ReferenceDescription;
import org.eclipse.milo.opcua.stack.core.types.structured.RelativePathElement;
import org.eclipse.milo.opcua.stack.core.types.structured.StructureDefinition;
import org.eclipse.milo.opcua.stack.core.types.structured.StructureField;
import org.eclipse.milo.opcua.stack.core.types.structured.TranslateBrowsePathsToNodeIdsRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.TranslateBrowsePathsToNodeIdsResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.WriteRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.WriteResponse;

/**
 * The nodes of a {@link FakeServer}, and the Read, Write, Browse and Translate services on them.
 */
public final class FakeAddressSpace {
  private record Edge(NodeId type, boolean forward, NodeId target) {}

  private final Map<NodeId, Map<AttributeId, DataValue>> attributes = new HashMap<>();
  private final Map<NodeId, List<Edge>> edges = new HashMap<>();
  private final Map<ByteString, List<ReferenceDescription>> points = new HashMap<>();
  private int pageSize = Integer.MAX_VALUE;
  private int maxPoints = Integer.MAX_VALUE;
  private int lastPoint;
  private BiConsumer<NodeId, DataValue> onValue = (node, value) -> {};

  FakeAddressSpace() {
    node(NodeIds.ObjectsFolder, NodeClass.Object, new QualifiedName(0, "Objects"));
  }

  /** Pages Browse results, and holds at most so many continuation points. */
  public synchronized void page(int references, int continuationPoints) {
    pageSize = references;
    maxPoints = continuationPoints;
  }

  public synchronized int openContinuationPoints() {
    return points.size();
  }

  /** Sets an attribute to a value, or to a whole {@link DataValue}. */
  public synchronized NodeId set(NodeId node, AttributeId attribute, Object value) {
    Object carried =
        value instanceof UaStructuredType structure
            ? ExtensionObject.encode(DefaultEncodingContext.INSTANCE, structure)
            : value;
    attributes
        .computeIfAbsent(node, unused -> new EnumMap<>(AttributeId.class))
        .put(
            attribute,
            carried instanceof DataValue whole ? whole : DataValue.valueOnly(new Variant(carried)));
    if (attribute == AttributeId.Value) {
      onValue.accept(node, get(node, attribute));
    }
    return node;
  }

  synchronized void onValue(BiConsumer<NodeId, DataValue> listener) {
    onValue = listener;
  }

  /** A DataType below another. */
  public NodeId subtype(NodeId supertype, String name) {
    return child(supertype, NodeIds.HasSubtype, NodeClass.DataType, name);
  }

  /** A structure type of scalar fields, from names and DataTypes in turn. See {@link #body}. */
  public NodeId structure(String name, Object... namesAndTypes) {
    StructureField[] fields = new StructureField[namesAndTypes.length / 2];
    Arrays.setAll(
        fields,
        i ->
            new StructureField(
                (String) namesAndTypes[2 * i],
                LocalizedText.NULL_VALUE,
                (NodeId) namesAndTypes[2 * i + 1],
                -1,
                null,
                uint(0),
                false));
    NodeId type = subtype(NodeIds.Structure, name);
    NodeId encoding =
        reference(
            type,
            NodeIds.HasEncoding,
            node(
                new NodeId(1, name + "#"),
                NodeClass.Object,
                new QualifiedName(0, "Default Binary")));
    return set(
        type,
        AttributeId.DataTypeDefinition,
        new StructureDefinition(encoding, NodeIds.Structure, StructureType.Structure, fields));
  }

  /** A value of a type from {@link #structure}, by its bytes in hex. */
  public static ExtensionObject body(NodeId type, String hex) {
    return ExtensionObject.of(
        ByteString.of(HexFormat.of().parseHex(hex.replace(" ", ""))),
        new NodeId(1, type.getIdentifier() + "#"));
  }

  public NodeId node(NodeId node, NodeClass nodeClass, QualifiedName name) {
    set(node, AttributeId.NodeClass, nodeClass.getValue());
    set(node, AttributeId.BrowseName, name);
    return set(node, AttributeId.DisplayName, LocalizedText.english(name.name()));
  }

  /** Adds a reference and its inverse, and returns the target. */
  public synchronized NodeId reference(NodeId source, NodeId type, NodeId target) {
    edges.computeIfAbsent(source, unused -> new ArrayList<>()).add(new Edge(type, true, target));
    edges.computeIfAbsent(target, unused -> new ArrayList<>()).add(new Edge(type, false, source));
    return target;
  }

  /** Adds a child in namespace 1. Its string id is the parent's, a dot and the name. */
  public NodeId child(NodeId parent, NodeId referenceType, NodeClass nodeClass, String name) {
    var id =
        new NodeId(1, parent.getIdentifier() instanceof String path ? path + "." + name : name);
    return reference(
        parent,
        referenceType,
        node(
            id,
            nodeClass,
            new QualifiedName(referenceType.equals(NodeIds.HasProperty) ? 0 : 1, name)));
  }

  /** Deletes a node, with its references. */
  public synchronized void remove(NodeId node) {
    attributes.remove(node);
    edges.remove(node);
    edges.values().forEach(each -> each.removeIf(edge -> edge.target().equals(node)));
  }

  /** As {@link #variable}, with a numeric id as servers have that number their tags. */
  public synchronized NodeId numbered(
      NodeId parent, int number, String name, NodeId dataType, Object value) {
    var node = new NodeId(1, number);
    remove(node);
    reference(
        parent, NodeIds.HasComponent, node(node, NodeClass.Variable, new QualifiedName(1, name)));
    set(node, AttributeId.DataType, dataType);
    set(node, AttributeId.ValueRank, -1);
    set(node, AttributeId.AccessLevel, ubyte(3));
    set(node, AttributeId.UserAccessLevel, ubyte(3));
    return set(node, AttributeId.Value, value);
  }

  public NodeId object(NodeId parent, String name) {
    return child(parent, NodeIds.Organizes, NodeClass.Object, name);
  }

  /** A readable and writable variable, whose ValueRank follows its value. */
  public NodeId variable(NodeId parent, String name, NodeId dataType, Object value) {
    NodeId node = child(parent, NodeIds.HasComponent, NodeClass.Variable, name);
    set(node, AttributeId.DataType, dataType);
    set(
        node,
        AttributeId.ValueRank,
        value instanceof Matrix matrix
            ? matrix.getValueRank()
            : value instanceof Object[] ? 1 : -1);
    set(node, AttributeId.AccessLevel, ubyte(3));
    set(node, AttributeId.UserAccessLevel, ubyte(3));
    return set(node, AttributeId.Value, value);
  }

  public NodeId property(NodeId parent, String name, Object value) {
    return set(
        child(parent, NodeIds.HasProperty, NodeClass.Variable, name), AttributeId.Value, value);
  }

  public synchronized DataValue get(NodeId node, AttributeId attribute) {
    Map<AttributeId, DataValue> all = attributes.get(node);
    return all == null
        ? new DataValue(StatusCodes.Bad_NodeIdUnknown)
        : all.getOrDefault(attribute, new DataValue(StatusCodes.Bad_AttributeIdInvalid));
  }

  public ReadResponse read(ReadRequest request) {
    return new ReadResponse(
        FakeServer.good(),
        Stream.of(request.getNodesToRead())
            .map(
                item ->
                    get(item.getNodeId(), AttributeId.from(item.getAttributeId()).orElseThrow()))
            .toArray(DataValue[]::new),
        null);
  }

  public WriteResponse write(WriteRequest request) {
    Stream.of(request.getNodesToWrite())
        .forEach(item -> set(item.getNodeId(), AttributeId.Value, item.getValue()));
    return new WriteResponse(
        FakeServer.good(),
        Stream.of(request.getNodesToWrite())
            .map(unused -> StatusCode.GOOD)
            .toArray(StatusCode[]::new),
        null);
  }

  public synchronized BrowseResponse browse(BrowseRequest request) {
    return new BrowseResponse(
        FakeServer.good(),
        Stream.of(request.getNodesToBrowse())
            .map(
                item ->
                    attributes.containsKey(item.getNodeId()) || edges.containsKey(item.getNodeId())
                        ? nextPage(references(item))
                        : bad(StatusCodes.Bad_NodeIdUnknown))
            .toArray(BrowseResult[]::new),
        null);
  }

  public synchronized BrowseNextResponse browseNext(BrowseNextRequest request) {
    List<BrowseResult> results = new ArrayList<>();
    for (ByteString point : request.getContinuationPoints()) {
      List<ReferenceDescription> rest = points.remove(point);
      results.add(
          rest == null
              ? bad(StatusCodes.Bad_ContinuationPointInvalid)
              : nextPage(request.getReleaseContinuationPoints() ? List.of() : rest));
    }
    return new BrowseNextResponse(FakeServer.good(), results.toArray(BrowseResult[]::new), null);
  }

  public synchronized TranslateBrowsePathsToNodeIdsResponse translate(
      TranslateBrowsePathsToNodeIdsRequest request) {
    List<BrowsePathResult> results = new ArrayList<>();
    for (BrowsePath path : request.getBrowsePaths()) {
      List<NodeId> reached = List.of(path.getStartingNode());
      for (RelativePathElement step : path.getRelativePath().getElements()) {
        reached =
            reached.stream()
                .flatMap(node -> edges.getOrDefault(node, List.of()).stream())
                .filter(
                    edge ->
                        edge.forward() != step.getIsInverse()
                            && isA(edge.type(), step.getReferenceTypeId())
                            && step.getTargetName()
                                .equals(get(edge.target(), AttributeId.BrowseName).value().value()))
                .map(Edge::target)
                .toList();
      }
      results.add(
          new BrowsePathResult(
              reached.isEmpty() ? new StatusCode(StatusCodes.Bad_NoMatch) : StatusCode.GOOD,
              reached.stream()
                  .map(node -> new BrowsePathTarget(node.expanded(), UInteger.MAX))
                  .toArray(BrowsePathTarget[]::new)));
    }
    return new TranslateBrowsePathsToNodeIdsResponse(
        FakeServer.good(), results.toArray(BrowsePathResult[]::new), null);
  }

  private static BrowseResult bad(long status) {
    return new BrowseResult(new StatusCode(status), ByteString.NULL_VALUE, null);
  }

  private BrowseResult nextPage(List<ReferenceDescription> rest) {
    ByteString point = ByteString.NULL_VALUE;
    if (rest.size() > pageSize) {
      if (points.size() >= maxPoints) {
        return bad(StatusCodes.Bad_NoContinuationPoints);
      }
      point = ByteString.of(Integer.toString(++lastPoint).getBytes(UTF_8));
      points.put(point, rest.subList(pageSize, rest.size()));
    }
    return new BrowseResult(
        StatusCode.GOOD, point, rest.stream().limit(pageSize).toArray(ReferenceDescription[]::new));
  }

  private List<ReferenceDescription> references(BrowseDescription item) {
    return edges.getOrDefault(item.getNodeId(), List.of()).stream()
        .filter(
            edge ->
                (item.getBrowseDirection() == BrowseDirection.Both
                        || edge.forward() == (item.getBrowseDirection() == BrowseDirection.Forward))
                    && isA(edge.type(), item.getReferenceTypeId()))
        .map(this::describe)
        .toList();
  }

  private ReferenceDescription describe(Edge edge) {
    QualifiedName name =
        get(edge.target(), AttributeId.BrowseName).value().value() instanceof QualifiedName found
            ? found
            : QualifiedName.NULL_VALUE;
    NodeClass nodeClass =
        get(edge.target(), AttributeId.NodeClass).value().value() instanceof Integer value
            ? NodeClass.from(value)
            : NodeClass.Unspecified;
    NodeId type =
        edges.get(edge.target()).stream()
            .filter(other -> other.forward() && other.type().equals(NodeIds.HasTypeDefinition))
            .map(Edge::target)
            .findFirst()
            .orElse(NodeId.NULL_VALUE);
    return new ReferenceDescription(
        edge.type(),
        edge.forward(),
        edge.target().expanded(),
        name,
        LocalizedText.english(name.name()),
        nodeClass,
        type.expanded());
  }

  private static boolean isA(NodeId type, NodeId wanted) {
    Set<NodeId> components =
        Set.of(NodeIds.HasComponent, NodeIds.HasOrderedComponent, NodeIds.HasAddIn);
    boolean aggregates = components.contains(type) || type.equals(NodeIds.HasProperty);
    return type.equals(wanted)
        || wanted.isNull()
        || wanted.equals(NodeIds.References)
        || (wanted.equals(NodeIds.HasComponent) && components.contains(type))
        || (wanted.equals(NodeIds.Aggregates) && aggregates)
        || (wanted.equals(NodeIds.HierarchicalReferences)
            && (aggregates
                || Set.of(
                        NodeIds.Organizes,
                        NodeIds.HasSubtype,
                        NodeIds.HasNotifier,
                        NodeIds.HasEventSource)
                    .contains(type)));
  }
}
