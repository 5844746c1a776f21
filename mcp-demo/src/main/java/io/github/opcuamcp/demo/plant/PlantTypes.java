package io.github.opcuamcp.demo.plant;

import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.sdk.server.nodes.UaDataTypeNode;
import org.eclipse.milo.opcua.sdk.server.nodes.UaObjectNode;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.encoding.binary.OpcUaBinaryEncoder;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.enumerated.StructureType;
import org.eclipse.milo.opcua.stack.core.types.structured.EnumDefinition;
import org.eclipse.milo.opcua.stack.core.types.structured.EnumField;
import org.eclipse.milo.opcua.stack.core.types.structured.StructureDefinition;
import org.eclipse.milo.opcua.stack.core.types.structured.StructureField;

/**
 * Declares vendor DataTypes, and encodes their values field by field with Milo's binary encoder.
 */
public record PlantTypes(PlantNamespace namespace) {
  public static StructureField field(String name, NodeId type, int valueRank, boolean optional) {
    return new StructureField(
        name, LocalizedText.NULL_VALUE, type, valueRank, null, uint(0), optional);
  }

  public static StructureField field(String name, NodeId type) {
    return field(name, type, -1, false);
  }

  /** An enumeration whose values count from 0. */
  public NodeId enumeration(String name, String... names) {
    UaDataTypeNode node = type(name, NodeIds.Enumeration);
    node.setDataTypeDefinition(
        new EnumDefinition(
            IntStream.range(0, names.length)
                .mapToObj(
                    i ->
                        new EnumField(
                            (long) i,
                            LocalizedText.english(names[i]),
                            LocalizedText.NULL_VALUE,
                            names[i]))
                .toArray(EnumField[]::new)));
    return node.getNodeId();
  }

  public NodeId structure(String name, StructureType kind, StructureField... fields) {
    NodeId supertype = kind == StructureType.Union ? NodeIds.Union : NodeIds.Structure;
    UaDataTypeNode node = type(name, supertype);
    NodeId encoding = encodingOf(node.getNodeId());
    node.setDataTypeDefinition(new StructureDefinition(encoding, supertype, kind, fields));
    namespace.add(
        node.getNodeId(),
        NodeIds.HasEncoding,
        UaObjectNode.builder(namespace.context())
            .setNodeId(encoding)
            .setBrowseName(new QualifiedName(0, "Default Binary"))
            .setDisplayName(LocalizedText.english("Default Binary"))
            .setTypeDefinition(NodeIds.DataTypeEncodingType)
            .build());
    return node.getNodeId();
  }

  /** A value of a type from {@link #structure}. */
  public ExtensionObject value(NodeId type, Consumer<OpcUaBinaryEncoder> fields) {
    ByteBuf body = Unpooled.buffer();
    fields.accept(
        new OpcUaBinaryEncoder(namespace.server().getStaticEncodingContext()).setBuffer(body));
    return ExtensionObject.of(ByteString.of(ByteBufUtil.getBytes(body)), encodingOf(type));
  }

  private NodeId encodingOf(NodeId type) {
    return namespace.id(type.getIdentifier() + ".Binary");
  }

  private UaDataTypeNode type(String name, NodeId supertype) {
    return namespace.add(
        supertype,
        NodeIds.HasSubtype,
        new UaDataTypeNode(
            namespace.context(),
            namespace.id("Types." + name),
            namespace.name(name),
            LocalizedText.english(name),
            LocalizedText.NULL_VALUE,
            uint(0),
            uint(0),
            false));
  }
}
