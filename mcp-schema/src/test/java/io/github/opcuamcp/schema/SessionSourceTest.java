package io.github.opcuamcp.schema;

import static io.github.opcuamcp.testkit.ToolHarness.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.demo.plant.PlantTypes;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.eclipse.milo.opcua.stack.core.types.enumerated.StructureType;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseResult;
import org.eclipse.milo.opcua.stack.core.types.structured.ConfigurationVersionDataType;
import org.eclipse.milo.opcua.stack.core.types.structured.DataSetFieldFlags;
import org.eclipse.milo.opcua.stack.core.types.structured.DataSetMetaDataType;
import org.eclipse.milo.opcua.stack.core.types.structured.FieldMetaData;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.StructureDefinition;
import org.eclipse.milo.opcua.stack.core.types.structured.StructureField;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionSourceTest {
  private static final Map<String, String> SESSION = Map.of("source", "Session");

  private final FakeServer server = new FakeServer().namespaces(FakeServer.NAMESPACE, "urn:other");
  private ToolHarness tools;

  @BeforeEach
  void start(@TempDir Path folder) {
    server
        .nodes()
        .node(NodeIds.BaseDataType, NodeClass.DataType, new QualifiedName(0, "BaseDataType"));
    server.nodes().node(NodeIds.Structure, NodeClass.DataType, new QualifiedName(0, "Structure"));
    server.nodes().reference(NodeIds.BaseDataType, NodeIds.HasSubtype, NodeIds.Structure);
    tools = ToolHarness.of(Kiln.builder(folder, new SchemaPack()).lend(server.lend("plc")));
  }

  @AfterEach
  void stop() {
    tools.close();
  }

  private NodeId bare(int namespace, String name, NodeId supertype) {
    NodeId id =
        server
            .nodes()
            .node(new NodeId(namespace, name), NodeClass.DataType, new QualifiedName(2, name));
    server.nodes().set(id, AttributeId.IsAbstract, false);
    server.nodes().reference(supertype, NodeIds.HasSubtype, id);
    return id;
  }

  private NodeId define(NodeId id, StructureType kind, NodeId... fieldTypes) {
    return server
        .nodes()
        .set(
            id,
            AttributeId.DataTypeDefinition,
            new StructureDefinition(
                new NodeId(1, id.getIdentifier() + ".Binary"),
                NodeIds.Structure,
                kind,
                IntStream.range(0, fieldTypes.length)
                    .mapToObj(i -> PlantTypes.field("F" + i, fieldTypes[i]))
                    .toArray(StructureField[]::new)));
  }

  private NodeId structure(String name, NodeId... fieldTypes) {
    return define(bare(1, name, NodeIds.Structure), StructureType.Structure, fieldTypes);
  }

  private int requestsFor(String name, int width) {
    structure(
        name,
        IntStream.range(0, width)
            .mapToObj(i -> structure(name + i, structure(name + i + "Leaf", NodeIds.Double)))
            .toArray(NodeId[]::new));
    server.forgetRequests();
    assertThat(
            tools
                .ok("schema_generate", "typeId", "ns=1;s=" + name, "options", SESSION)
                .get("definitionCount")
                .asInt())
        .isEqualTo(1 + 2 * width);
    return server.requests(UaRequestMessageType.class).size();
  }

  @Test
  void aClosureCostsRequestsByItsDepthAlone() {
    requestsFor("First", 1);
    assertThat(requestsFor("Wide", 60)).isEqualTo(requestsFor("Narrow", 1)).isEqualTo(6);
  }

  @Test
  void aNamespaceOnALargeServerCountsOnlyItsOwnTypes() {
    IntStream.range(0, 1500).forEach(i -> bare(2, "Other" + i, NodeIds.Structure));
    structure("A", NodeIds.Double);
    structure("B", bare(1, "Code", NodeIds.String));
    JsonNode schema =
        Json.parse(Kiln.generate(tools, "ns=1;s=A", "source", "Session", "scope", "Namespace"));
    assertThat(schema.get("$defs").fieldNames()).toIterable().containsExactly("A", "B");
    assertThat(schema.at("/$defs/B/properties/F0")).isEqualTo(json("{'type':'string'}"));
    JsonNode last =
        tools.ok("schema_list_types", "options", Map.of("source", "Session", "offset", 1502));
    assertThat(last.get("items"))
        .containsExactly(
            json(
                "{'nodeId':'ns=1;s=B','expandedNodeId':'nsu=urn:fake;s=B','browseName':'2:B','displayName':'B','locale':'en','nodeClass':'DataType','typeDefinitionId':null,'remote':false,'local':true}"));
  }

  @Test
  void aFailedBrowseNeverGivesPartOfANamespace() {
    structure("A", NodeIds.Double);
    server.on(
        BrowseRequest.class,
        request ->
            request.getNodesToBrowse()[0].getNodeId().equals(NodeIds.Structure)
                ? new BrowseResponse(
                    FakeServer.good(),
                    new BrowseResult[] {
                      new BrowseResult(
                          new StatusCode(StatusCodes.Bad_UserAccessDenied),
                          ByteString.NULL_VALUE,
                          null)
                    },
                    null)
                : server.nodes().browse(request));
    assertThat(
            tools
                .fails(
                    "service",
                    "schema_generate",
                    "typeId",
                    "ns=1;s=A",
                    "options",
                    Map.of("source", "Session", "scope", "Namespace"))
                .get("statusCode")
                .asText())
        .isEqualTo("BadUserAccessDenied");
  }

  @Test
  void aChangedDefinitionIsSeenAtOnce() {
    NodeId type = structure("A", NodeIds.Double);
    assertThat(Kiln.generate(tools, "ns=1;s=A", "source", "Session", "format", "Bsd"))
        .doesNotContain("Reserved1");
    define(type, StructureType.StructureWithOptionalFields, NodeIds.Double);
    assertThat(Kiln.generate(tools, "ns=1;s=A", "source", "Session", "format", "Bsd"))
        .as("The mask is there, though no field is optional")
        .contains("Name=\"Reserved1\" TypeName=\"opc:Bit\" Length=\"32\"");
  }

  @Test
  void identityKeepsTheTwoNamespacesApart() {
    structure("A", NodeIds.Double);
    JsonNode reply = tools.ok("schema_inspect_type", "typeId", "ns=1;s=A", "options", SESSION);
    assertThat(reply.get("namespaceUri").asText()).isEqualTo("urn:fake");
    assertThat(reply.get("browseName").asText()).isEqualTo("nsu=urn:other;A");
  }

  @Test
  void aWithheldDefinitionFailsWithTheServersStatus() {
    NodeId hidden = bare(1, "Hidden", NodeIds.Structure);
    server
        .nodes()
        .set(
            hidden,
            AttributeId.DataTypeDefinition,
            new DataValue(StatusCodes.Bad_UserAccessDenied));
    structure("User", hidden);
    structure("Fine", NodeIds.Range);
    JsonNode error =
        tools.fails("service", "schema_generate", "typeId", "ns=1;s=User", "options", SESSION);
    assertThat(error.get("statusCode").asText()).isEqualTo("BadUserAccessDenied");
    assertThat(error.get("message").asText()).contains("Hidden", "User");
    assertThat(
            tools
                .fails(
                    "service", "schema_inspect_type", "typeId", "ns=1;s=Hidden", "options", SESSION)
                .at("/details/attributes/dataTypeDefinition/Status/Symbol")
                .asText())
        .isEqualTo("BadUserAccessDenied");
    Reply loaded =
        tools.call(
            "schema_load_types",
            ToolHarness.arguments("typeIds", List.of("ns=1;s=Fine", "ns=1;s=User", "ns=1;s=None")));
    assertThat(loaded.error()).isTrue();
    assertThat(loaded.json().findValuesAsText("statusCode"))
        .containsExactly("Good", "BadUserAccessDenied", "BadNodeIdUnknown");
    assertThat(loaded.json().get("definitionCount").asInt()).isEqualTo(2);
    tools.fails(
        "invalid_argument",
        "schema_load_types",
        "typeIds",
        List.of("ns=1;s=Fine", "nsu=urn:fake;s=Fine"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aServerWithOnlyADictionaryHasEachTypeOfItsNamespaceOnce(boolean calledAbstract) {
    server.nodes().set(bare(1, "Inner", NodeIds.Structure), AttributeId.IsAbstract, calledAbstract);
    bare(1, "Outer", NodeIds.Structure);
    server
        .nodes()
        .node(NodeIds.Enumeration, NodeClass.DataType, new QualifiedName(0, "Enumeration"));
    server.nodes().reference(NodeIds.BaseDataType, NodeIds.HasSubtype, NodeIds.Enumeration);
    server
        .nodes()
        .property(
            bare(1, "Mode", NodeIds.Enumeration),
            "EnumStrings",
            new LocalizedText[] {LocalizedText.english("Off")});
    server
        .nodes()
        .variable(
            NodeIds.OPCBinarySchema_TypeSystem,
            "Dictionary",
            NodeIds.ByteString,
            ByteString.of(
                """
        <opc:TypeDictionary xmlns:opc="http://opcfoundation.org/BinarySchema/" xmlns:t="urn:fake" TargetNamespace="urn:fake">
          <opc:EnumeratedType Name="Mode" LengthInBits="32"><opc:EnumeratedValue Name="Off" Value="0"/></opc:EnumeratedType>
          <opc:StructuredType Name="Inner"><opc:Field Name="Mode" TypeName="t:Mode"/></opc:StructuredType>
          <opc:StructuredType Name="Outer"><opc:Field Name="One" TypeName="t:Inner"/></opc:StructuredType>
        </opc:TypeDictionary>"""
                    .getBytes(UTF_8)));
    for (String scope : List.of("Namespace", "Type")) {
      JsonNode types =
          Json.parse(Kiln.generate(tools, "ns=1;s=Outer", "source", "Session", "scope", scope))
              .get("$defs");
      assertThat(types.fieldNames())
          .toIterable()
          .containsExactlyInAnyOrder("Outer", "Inner", "Mode");
      assertThat(types.at("/Outer/properties/One/$ref").asText()).isEqualTo("#/$defs/Inner");
      assertThat(types.at("/Inner/properties/Mode/$ref").asText()).isEqualTo("#/$defs/Mode");
    }
  }

  @Test
  void anUnsignedTypeWithNamedValuesIsNoOptionSet() {
    LocalizedText[] names = {LocalizedText.english("Off"), LocalizedText.english("On")};
    NodeId mode = bare(1, "Mode", NodeIds.Byte);
    NodeId flags = bare(1, "Flags", NodeIds.Byte);
    server.nodes().property(mode, "EnumStrings", names);
    server.nodes().property(flags, "OptionSetValues", names);
    structure("Both", mode, flags);
    assertThat(Kiln.generate(tools, "ns=1;s=Both", "source", "Session", "format", "Bsd"))
        .contains("Name=\"F0\" TypeName=\"opc:Byte\"", "Name=\"F1\" TypeName=\"tns:Flags\"");
  }

  @Test
  void aVariableInPlaceOfATypeIsAnsweredWithItsType() {
    server
        .nodes()
        .variable(NodeIds.ObjectsFolder, "Current", structure("Recipe", NodeIds.Double), 0);
    assertThat(
            tools
                .fails(
                    "capability_not_supported",
                    "schema_generate",
                    "typeId",
                    "ns=1;s=Current",
                    "options",
                    SESSION)
                .get("message")
                .asText())
        .contains("a Variable of the DataType nsu=urn:fake;s=Recipe");
  }

  @Test
  void aWithheldEnumerationFailsWithTheServersStatus() {
    server
        .nodes()
        .set(
            bare(1, "Mode", NodeIds.Enumeration),
            AttributeId.DataTypeDefinition,
            new DataValue(StatusCodes.Bad_NotReadable));
    assertThat(
            tools
                .fails("service", "schema_generate", "typeId", "ns=1;s=Mode", "options", SESSION)
                .get("statusCode")
                .asText())
        .isEqualTo("BadNotReadable");
  }

  @Test
  void aCycleOfSupertypesAndAnEndlessChainEndQuickly() {
    define(bare(1, "A", new NodeId(1, "B")), StructureType.Structure, NodeIds.Double);
    define(bare(1, "B", new NodeId(1, "A")), StructureType.Structure, NodeIds.Double);
    for (String tool : List.of("schema_generate", "schema_inspect_type")) {
      assertThat(
              tools
                  .fails("capability_not_supported", tool, "typeId", "ns=1;s=A", "options", SESSION)
                  .get("message")
                  .asText())
          .contains("cycle");
    }
    IntStream.range(0, 300).forEach(i -> structure("C" + i, new NodeId(1, "C" + (i + 1))));
    server.forgetRequests();
    tools.fails("limit_exceeded", "schema_generate", "typeId", "ns=1;s=C0", "options", SESSION);
    assertThat(server.requests(ReadRequest.class)).hasSize(33);
  }

  private Reply fromMetadata(String[] namespaces, int builtIn, NodeId dataType) {
    var field =
        new FieldMetaData(
            "Level",
            LocalizedText.NULL_VALUE,
            DataSetFieldFlags.of(),
            ubyte(builtIn),
            dataType,
            -1,
            null,
            uint(0),
            new UUID(0, 0),
            null);
    server
        .nodes()
        .variable(
            NodeIds.ObjectsFolder,
            "Meta",
            NodeIds.DataSetMetaDataType,
            new DataSetMetaDataType(
                namespaces,
                null,
                null,
                null,
                "Tank 1",
                LocalizedText.NULL_VALUE,
                new FieldMetaData[] {field},
                new UUID(0, 0),
                new ConfigurationVersionDataType(uint(1), uint(1))));
    return tools.call(
        "schema_generate_pubsub",
        json(
            "{'metadataNodeId':'ns=1;s=Meta','options':{'source':'Session','verbose':true,'fieldContentMask':0,'messageContentMask':0,'networkContentMask':0}}"));
  }

  @Test
  void aServersMetadataGivesTheFields() {
    JsonNode reply = fromMetadata(null, 3, NodeIds.Number).json();
    assertThat(reply.get("targetNamespace").asText())
        .isEqualTo("urn:opcua:pubsub:dataset:Tank%201.schema.json");
    assertThat(Validators.json(reply.get("content").asText()))
        .accepts(json("{'Level':255}"))
        .rejects(json("{'Level':256}"));
    assertThat(
            Validators.json(
                fromMetadata(new String[] {"urn:fake"}, 22, structure("A", NodeIds.Boolean))
                    .json()
                    .get("content")
                    .asText()))
        .accepts(json("{'Level':{'F0':true}}"));
    assertThat(fromMetadata(null, 12, NodeIds.Double).text())
        .contains("BadNotSupported", "encoded as Double");
    assertThat(fromMetadata(new String[] {"urn:other"}, 11, NodeIds.Double).text())
        .contains("BadNotSupported", "namespace table");
  }
}
