package io.github.opcuamcp.core.types;

import static io.github.opcuamcp.testkit.ToolHarness.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.demo.plant.PlantTypes;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.eclipse.milo.opcua.stack.core.types.enumerated.StructureType;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.StructureDefinition;
import org.eclipse.milo.opcua.stack.core.types.structured.StructureField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Servers that describe their types in old or sloppy ways. */
class ServerTypesTest {
  @TempDir Path state;
  final FakeServer server = new FakeServer();
  final FakeAddressSpace nodes = server.nodes();

  private NodeId type(NodeId supertype, String name) {
    return nodes.child(supertype, NodeIds.HasSubtype, NodeClass.DataType, name);
  }

  private NodeId encoding(NodeId type) {
    return nodes.reference(
        type,
        NodeIds.HasEncoding,
        nodes.node(
            new NodeId(1, type.getIdentifier() + "#"),
            NodeClass.Object,
            new QualifiedName(0, "Default Binary")));
  }

  private void define(NodeId type, NodeId encoding, StructureField... fields) {
    nodes.set(
        type,
        AttributeId.DataTypeDefinition,
        new StructureDefinition(encoding, NodeIds.Structure, StructureType.Structure, fields));
  }

  private static StructureField field(String name, NodeId type) {
    return PlantTypes.field(name, type);
  }

  private JsonNode read(NodeId type, NodeId encoding, String hex) {
    nodes.variable(
        NodeIds.ObjectsFolder,
        "V",
        type,
        ExtensionObject.of(ByteString.of(HexFormat.of().parseHex(hex.replace(" ", ""))), encoding));
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      return tools.ok("ReadValue", "nodeId", "ns=1;s=V").get("value");
    }
  }

  @Test
  void inheritedFieldsThatTheServerLeavesOutComeFirst() {
    NodeId base = type(NodeIds.Structure, "Base");
    NodeId derived = type(base, "Derived");
    define(base, encoding(base), field("A", NodeIds.Byte));
    define(derived, encoding(derived), field("B", NodeIds.Byte));
    assertThat(read(derived, encoding(derived), "01 02")).isEqualTo(json("{'A':1,'B':2}"));
  }

  @Test
  void aDefinitionThatDoesNotAccountForTheBytesGivesNoValue() {
    NodeId type = type(NodeIds.Structure, "Short");
    define(type, encoding(type), field("A", NodeIds.Byte));
    JsonNode value = read(type, encoding(type), "01 02");
    assertThat(value.get("$opcua").asText()).isEqualTo("undecodableExtensionObject");
    assertThat(value.get("reason").asText()).contains("1 bytes are left over");
  }

  @Test
  void aFieldOfAnUnknownTypeIsNotGuessed() {
    NodeId type = type(NodeIds.Structure, "Broken");
    define(type, encoding(type), field("A", new NodeId(1, "Missing")));
    assertThat(read(type, encoding(type), "01000000").get("reason").asText())
        .contains("Missing", "BadNodeIdUnknown");
  }

  @Test
  void aServerWithoutEncodingNodesIsReadThroughItsDefinitions() {
    nodes.reference(NodeIds.BaseDataType, NodeIds.HasSubtype, NodeIds.Structure);
    NodeId type = type(NodeIds.Structure, "Bare");
    NodeId mode = type(NodeIds.Enumeration, "Mode");
    nodes.property(
        mode,
        "EnumStrings",
        new LocalizedText[] {LocalizedText.english("Off"), LocalizedText.english("On")});
    define(
        type, new NodeId(1, 77), field("Mode", mode), field("Code", type(NodeIds.String, "Code")));
    assertThat(read(type, new NodeId(1, 77), "01000000 01000000 41"))
        .isEqualTo(json("{'Mode':'On','Code':'A'}"));
  }

  @Test
  void aServerWithOnlyADictionaryIsReadThroughThat() {
    NodeId type = type(NodeIds.Structure, "Tool");
    NodeId dictionary =
        nodes.variable(
            NodeIds.OPCBinarySchema_TypeSystem,
            "Dictionary",
            NodeIds.ByteString,
            ByteString.of(
                """
        <opc:TypeDictionary xmlns:opc="http://opcfoundation.org/BinarySchema/" xmlns:ua="http://opcfoundation.org/UA/" xmlns:t="urn:dictionary" TargetNamespace="urn:dictionary">
          <opc:EnumeratedType Name="Wear" LengthInBits="32"><opc:EnumeratedValue Name="Worn" Value="4"/></opc:EnumeratedType>
          <opc:StructuredType Name="Size" BaseType="ua:Union">
            <opc:Field Name="SwitchField" TypeName="opc:UInt32"/>
            <opc:Field Name="Inch" TypeName="opc:Byte" SwitchField="SwitchField" SwitchValue="1"/>
            <opc:Field Name="Mm" TypeName="opc:Int16" SwitchField="SwitchField" SwitchValue="2"/>
          </opc:StructuredType>
          <opc:StructuredType Name="&quot;Tool&quot;">
            <opc:Field Name="NoteSpecified" TypeName="opc:Bit"/><opc:Field Name="WearSpecified" TypeName="opc:Bit"/><opc:Field Name="Reserved1" TypeName="opc:Bit" Length="30"/>
            <opc:Field Name="Name" TypeName="opc:CharArray"/>
            <opc:Field Name="Note" TypeName="ua:LocalizedText" SwitchField="NoteSpecified"/>
            <opc:Field Name="Wear" TypeName="t:Wear" SwitchField="WearSpecified"/>
            <opc:Field Name="NoOfSizes" TypeName="opc:Int32"/><opc:Field Name="Sizes" TypeName="t:Size" LengthField="NoOfSizes"/>
          </opc:StructuredType>
        </opc:TypeDictionary>\0"""
                    .getBytes(UTF_8)));
    nodes.reference(
        encoding(type),
        NodeIds.HasDescription,
        nodes.variable(dictionary, "Description", NodeIds.String, "\"Tool\""));
    assertThat(read(type, encoding(type), "02000000 01000000 54 04000000 01000000 02000000 0C00"))
        .isEqualTo(json("{'Name':'T','Wear':'Worn','Sizes':[{'Mm':12}]}"));
  }

  @Test
  void aFailedLookUpIsNotRememberedAndAGoodOneIs() {
    NodeId type = type(NodeIds.Structure, "Plain");
    define(type, encoding(type), field("A", NodeIds.Byte));
    nodes.variable(
        NodeIds.ObjectsFolder,
        "V",
        type,
        ExtensionObject.of(ByteString.of(new byte[] {9}), encoding(type)));
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      server.on(
          BrowseRequest.class,
          request -> {
            throw FakeServer.fault(StatusCodes.Bad_ServerTooBusy);
          });
      tools.fails("service", "ReadValues", "nodeIds", List.of("ns=1;s=V"));
      server.on(BrowseRequest.class, nodes::browse);
      assertThat(tools.ok("ReadValue", "nodeId", "ns=1;s=V").get("value"))
          .isEqualTo(json("{'A':9}"));
      server.forgetRequests();
      tools.ok("ReadValue", "nodeId", "ns=1;s=V");
      assertThat(server.requests(UaRequestMessageType.class))
          .as("the value, and the definition that it is decoded by")
          .hasSize(2);
    }
  }
}
