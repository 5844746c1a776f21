package io.github.opcuamcp.schema;

import static io.github.opcuamcp.schema.Kiln.generate;
import static io.github.opcuamcp.schema.Kiln.id;
import static io.github.opcuamcp.schema.Kiln.type;
import static io.github.opcuamcp.testkit.ToolHarness.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.schema.model.TypeClosure;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the formats say about registered types, and what they refuse. */
class GenerateTest {
  @TempDir static Path folder;
  static ToolHarness tools;

  @BeforeAll
  static void start() {
    tools = Kiln.tools(folder, Kiln.pack(folder, Kiln.xml()));
  }

  @AfterAll
  static void stop() {
    tools.close();
  }

  private static ToolHarness with(String nodes) {
    return Kiln.tools(folder, Kiln.pack(folder, Kiln.nodeSet(nodes)));
  }

  private static List<String> bsdLines(String bsd) {
    return bsd.lines().map(line -> line.strip().replace('"', '\'')).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      Firing | JsonCompact | true  | {}
      Firing | JsonCompact | true  | {'Lot':'A7','Gas':5,'Fans':2147483649,'Doors':{'Value':'AQ=='},'Limits':[{'Low':1},null]}
      Firing | JsonCompact | true  | {'Refirings':[{'Refirings':[{'Size':{'Höhe in µm':'-9007199254740993'}}]}]}
      Firing | JsonCompact | true  | {'Steps':[{'UaTypeId':'nsu=urn:test:kiln;s=Ramp','EncodingMask':1,'Rate':'NaN'}]}
      Firing | JsonCompact | true  | {'Steps':[{'UaTypeId':'nsu=urn:test:kiln;s=Step','Celsius':900}]}
      Firing | JsonCompact | true  | {'Steps':[{'UaTypeId':'nsu=urn:test:kiln;s=Step','UaEncoding':1,'UaBody':'AAAAAAAAAAA='}]}
      Firing | JsonCompact | false | {'Steps':[{'UaTypeId':'nsu=urn:test:kiln;s=Step','Celsius':'hot'}]}
      Firing | JsonCompact | false | {'Steps':[null,null,null,null]}
      Firing | JsonCompact | false | {'Lot':'123456789'}
      Firing | JsonCompact | false | {'Gas':1}
      Firing | JsonCompact | false | {'Fans':-1}
      Firing | JsonCompact | false | {'Size':{'Höhe in µm':5}}
      Firing | JsonCompact | false | {'Refirings':[{'Colour':1}]}
      Firing | JsonVerbose | true  | {'Lot':null,'Gas':'Air_0','Fans':0,'Doors':null,'Steps':null,'Stop':{},'Size':null,'Limits':[],'Refirings':null}
      Firing | JsonVerbose | false | {'Lot':null,'Gas':0,'Fans':0,'Doors':null,'Steps':null,'Stop':{},'Size':null,'Limits':[],'Refirings':null}
      Ramp   | JsonCompact | true  | {'EncodingMask':1,'Celsius':1}
      Ramp   | JsonCompact | false | {'EncodingMask':2}
      Ramp   | JsonVerbose | true  | {'Celsius':1}
      Ramp   | JsonVerbose | false | {'Rate':1}
      Ramp   | JsonVerbose | false | {'EncodingMask':0,'Celsius':1}
      Stop   | JsonCompact | true  | {'SwitchField':1}
      Stop   | JsonCompact | true  | {'SwitchField':2,'Cones':[4]}
      Stop   | JsonCompact | false | {'SwitchField':1,'Cones':[4]}
      Stop   | JsonCompact | false | {'After':1}
      Stop   | JsonCompact | false | 5
      Stop   | JsonVerbose | true  | {'After':1}
      Stop   | JsonVerbose | false | {'After':1,'Cones':[]}
      Lot    | JsonCompact | true  | 'A7'
      Lot    | JsonCompact | false | 7
      Size   | JsonVerbose | true  | {'Höhe in µm':'7'}
      """)
  void theSchemaAndTheValidateToolAgree(String name, String format, boolean valid, String value) {
    assertThat(Validators.json(generate(tools, id(name), "format", format)).test(json(value)))
        .as("networknt")
        .isEqualTo(valid);
    JsonNode reply =
        tools.ok(
            "schema_validate",
            "typeId",
            id(name),
            "value",
            value.replace('\'', '"'),
            "options",
            Map.of("format", format));
    assertThat(reply.get("valid").asBoolean()).as(reply.toString()).isEqualTo(valid);
  }

  @ParameterizedTest
  @CsvSource({"0,true", "1,true", "2,false", "3,true"})
  void aDeclaredLengthBoundsAnArrayUnlessItIsOne(int length, boolean valid) {
    String value = "{\"A\":[1,2,3]}";
    try (var own =
        with(
            type(
                "T",
                "i=22",
                "Name='A' DataType='i=6' ValueRank='1' ArrayDimensions='" + length + "'"))) {
      assertThat(Validators.json(generate(own, id("T"))).test(Json.parse(value))).isEqualTo(valid);
      assertThat(
              own.ok("schema_validate", "typeId", id("T"), "value", value).get("valid").asBoolean())
          .isEqualTo(valid);
    }
  }

  @Test
  void validationNamesEachWrongField() {
    JsonNode reply =
        tools.ok(
            "schema_validate",
            "typeId",
            id("Firing"),
            "value",
            "{\"Gas\":\"Air\",\"Limits\":[{},{\"Low\":true}]}");
    assertThat(reply.findValuesAsText("path")).containsExactly("$.Gas", "$.Limits[1].Low");
    assertThat(
            tools
                .ok("schema_validate", "typeId", "i=296", "value", "{")
                .at("/errors/0/message")
                .asText())
        .contains("valid JSON");
  }

  @Test
  void aSchemaHasItsIdAndEmbedsForeignTypesUnderAHashedKey() {
    JsonNode schema = Json.parse(generate(tools, id("Firing")));
    assertThat(schema.get("$id").asText()).isEqualTo("urn:test:kiln/Firing.schema.json");
    assertThat(schema.get("$ref").asText()).isEqualTo("#/$defs/Firing");
    assertThat(schema.get("$defs").fieldNames())
        .toIterable()
        .contains("Größe", "http___opcfoundation_org_UA_d14e4840_Range")
        .doesNotContain("Ramp");
    JsonNode namespace = Json.parse(generate(tools, id("Lot"), "scope", "Namespace"));
    assertThat(namespace.fieldNames()).toIterable().containsExactly("$schema", "$id", "$defs");
    assertThat(namespace.get("$defs").has("Ramp")).isTrue();
  }

  @Test
  void aBsdHasOptionSetsSubtypedFieldsAndSimpleTypes() {
    assertThat(bsdLines(generate(tools, id("Firing"), "format", "Bsd", "scope", "Namespace")))
        .containsSequence(
            "<opc:EnumeratedType Name='Fans' LengthInBits='32' IsOptionSet='true'>",
            "<opc:EnumeratedValue Name='None' Value='0'/>",
            "<opc:EnumeratedValue Name='Front' Value='1'/>",
            "<opc:EnumeratedValue Name='Roof' Value='-2147483648'/>")
        .contains(
            "<opc:Field Name='ValidBits' TypeName='opc:ByteString' SourceType='ua:OptionSet'/>",
            "<opc:Field Name='Lot' TypeName='opc:CharArray'/>",
            "<opc:Field Name='Steps' TypeName='ua:ExtensionObject' LengthField='NoOfSteps'/>",
            "<opc:Field Name='NoOfCones' TypeName='opc:Int32' SwitchField='SwitchField' SwitchValue='2'/>",
            "<opc:Field Name='Size' TypeName='tns:Größe'/>",
            "<opc:Documentation>One part of a firing &amp; its &lt;target&gt;.</opc:Documentation>");
  }

  @Test
  void anXsdOfNamespaceZeroStandsAlone() throws Exception {
    Validators.xsd(List.of(generate(tools, "i=296", "format", "Xsd")))
        .newValidator()
        .validate(
            Validators.source(
                "<Argument xmlns='"
                    + TypeClosure.UA_XML_NAMESPACE
                    + "'><Name>x</Name><DataType><Identifier>i=6</Identifier></DataType><ArrayDimensions><UInt32>2</UInt32></ArrayDimensions></Argument>"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      &quot;UDT_Motor&quot; | _UDT_Motor_
      3 (冷水。)-Hello        | _3__冷水__-Hello
      a/b~c%20+#d           | a_b_c_20__d
      xmlData               | _xmlData
      モーター📐               | モーター_
      Ua_NodeId             | Ua_NodeId
      """)
  void anyNameWorksInEveryFormat(String name, String xmlName) throws Exception {
    try (var own = with(type(name, "i=22", "Name='" + name + "' DataType='i=6'"))) {
      String plain = name.replace("&quot;", "\"");
      assertThat(Validators.json(generate(own, id(plain))))
          .accepts(Json.object().put(plain, 1))
          .rejects(Json.object().put(plain, "1"));
      Validators.xsd(List.of(generate(own, id(plain), "format", "Xsd")))
          .newValidator()
          .validate(
              Validators.source(
                  "<%1$s xmlns='urn:test:kiln/Types.xsd'><%1$s>1</%1$s></%1$s>"
                      .formatted(xmlName)));
      assertThat(generate(own, id(plain), "format", "Bsd"))
          .contains("StructuredType Name=\"" + xmlName + "\"");
    }
  }

  @ParameterizedTest
  @CsvSource({"10.0.0.5:4840,false", "urn:load:50%,false", "urn:Linie Süd,true", "Line1,true"})
  void anXsdCompilesOrItsNamespaceIsRefused(String uri, boolean compiles) throws Exception {
    String xml = Kiln.nodeSet(type("T", "i=22", "Name='A' DataType='i=6'")).replace(Kiln.URI, uri);
    try (var own = Kiln.tools(folder, Kiln.pack(folder, xml))) {
      if (compiles) {
        Validators.xsd(List.of(generate(own, "ns=1;s=T", "format", "Xsd")));
      } else {
        assertThat(
                own.fails(
                        "capability_not_supported",
                        "schema_generate",
                        "typeId",
                        "ns=1;s=T",
                        "options",
                        Map.of("format", "Xsd"))
                    .get("message")
                    .asText())
            .contains(uri, "no URI");
      }
      Validators.json(generate(own, "ns=1;s=T"));
    }
  }

  @Test
  void aUriThatXmlReservesIsRefused() {
    try (var own =
        Kiln.tools(
            folder,
            Kiln.pack(folder, Kiln.xml().replace(Kiln.URI, "http://www.w3.org/2000/xmlns/")))) {
      own.fails(
          "capability_not_supported",
          "schema_generate",
          "typeId",
          "ns=1;s=Gas",
          "options",
          Map.of("format", "Bsd"));
    }
  }

  @Test
  void ourOwnNamesGiveWayToTheModels() {
    try (var own =
        with(
            type(
                "Ua_NodeId",
                "i=22",
                "Name='NoOfIds' DataType='i=17'",
                "Name='Ids' DataType='i=6' ValueRank='1'"))) {
      assertThat(Validators.json(generate(own, id("Ua_NodeId"))))
          .accepts(json("{'NoOfIds':'i=1'}"))
          .rejects(json("{'NoOfIds':{}}"));
      assertThat(bsdLines(generate(own, id("Ua_NodeId"), "format", "Bsd")))
          .contains("<opc:Field Name='Ids' TypeName='opc:Int32' LengthField='NoOfIds_'/>");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      Bsd         | i=22 | Name='M' DataType='i=11' ValueRank='2'                   | matrix
      Bsd         | i=22 | Name='M' DataType='i=11' ValueRank='-3'                  | scalar or an array
      Xsd         | i=22 | Name='M' DataType='i=11' ValueRank='-3'                  | scalar or an array
      JsonCompact | i=22 | Name='M' DataType='i=11' ValueRank='0'                   | ValueRank 0
      JsonCompact | i=22 | Name='M' DataType='i=11' ValueRank='-4'                  | ValueRank -4
      JsonCompact | i=22 | Name='A' / Name='A'                                      | two fields named A
      JsonCompact | i=22 | Name='EncodingMask' IsOptional='true'                    | needs for itself
      JsonCompact | i=22 | Name='A&#9;B'                                            | control character
      Xsd         | i=22 | Name='A B' / Name='A_B'                                  | A_B, which is taken
      JsonCompact | i=29 | Name='A' Value='1' / Name='B' Value='1'                  | value 1 twice
      JsonCompact | i=29 | Name='A' Value='2147483648'                              | 2147483648
      JsonCompact | i=3  | Name='A' Value='8'                                       | from 0 to 7
      Bsd         | i=9  | Name='A' Value='40'                                      | bit 40
      JsonCompact | i=12 | Name='A' DataType='i=6'                                  | no subtype of Structure
      JsonCompact | nsu=urn:other;i=1 | Name='A' DataType='i=6'                     | nsu=urn:other;i=1
      """)
  void whatCannotBeExpressedFailsAndSaysWhy(
      String format, String supertype, String fields, String why) {
    try (var own = with(type("T", supertype, fields.split(" / ")))) {
      JsonNode error =
          own.fails(
              "capability_not_supported",
              "schema_generate",
              "typeId",
              id("T"),
              "options",
              Map.of("format", format));
      assertThat(error.get("statusCode").asText()).isEqualTo("BadNotSupported");
      assertThat(error.get("message").asText()).contains(why);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      nsu=urn:test:kiln;s=Oven | BadDataTypeIdUnknown | no registered DataType
      i=6                      | BadDataTypeIdUnknown | built-in type Int32
      i=298                    | BadNotSupported      | encoding of Argument
      nsu=urn:test:kiln;i=5001 | BadNotSupported      | encoding of Step
      nsu=urn:other;i=1        | BadNotSupported      | urn:other
      ns=2;i=1                 | BadNotSupported      | index 2
      """)
  void aWrongIdIsExplained(String typeId, String status, String why) {
    for (String tool : List.of("schema_generate", "schema_inspect_type")) {
      JsonNode error = tools.fails("invalid_argument", tool, "typeId", typeId);
      assertThat(error.get("statusCode").asText()).isEqualTo(status);
      assertThat(error.get("message").asText()).contains(why);
    }
  }

  @Test
  void inspectShowsInheritedFieldsAndOptionSets() {
    JsonNode ramp = tools.ok("schema_inspect_type", "typeId", "ns=1;s=Ramp");
    assertThat(ramp.get("typeId").asText()).isEqualTo(id("Ramp"));
    assertThat(ramp.get("browseName").asText()).isEqualTo("nsu=urn:test:kiln;Ramp");
    assertThat(ramp.at("/definition/Fields/0"))
        .isEqualTo(
            json(
                "{'Name':'Celsius','Description':{'Text':'In °C.'},'DataType':'i=11','ValueRank':-1,'ArrayDimensions':null,'MaxStringLength':0,'IsOptional':false}"));
    assertThat(ramp.at("/definition/StructureType").asText())
        .isEqualTo("StructureWithOptionalFields_1");
    assertThat(
            tools
                .ok("schema_inspect_type", "typeId", id("Doors"))
                .get("isStructureOptionSet")
                .asBoolean())
        .isTrue();
    assertThat(tools.ok("schema_inspect_type", "typeId", id("Lot")).get("builtInType").asText())
        .isEqualTo("String");
    assertThat(
            tools
                .ok(
                    "schema_validate",
                    "typeId",
                    "i=99",
                    "value",
                    Json.write(ramp.get("definition")),
                    "options",
                    Map.of("format", "JsonVerbose"))
                .get("errors"))
        .isEmpty();
    assertThat(
            tools
                .ok("schema_inspect_type", "typeId", "i=102")
                .get("definition")
                .findValuesAsText("Name"))
        .as("Milo's seed has the inherited three backwards")
        .containsExactly("Value", "DisplayName", "Description", "Name");
  }

  @Test
  void pagesOfTheListJoinUp() {
    List<String> names = new ArrayList<>();
    for (JsonNode next = IntNode.valueOf(0); !next.isNull(); ) {
      JsonNode page =
          tools.ok("schema_list_types", "options", ToolHarness.arguments("offset", next));
      names.addAll(page.get("items").findValuesAsText("name"));
      next = page.get("nextOffset");
    }
    assertThat(names)
        .doesNotHaveDuplicates()
        .contains("Argument", "ReadRequest", "PermissionType", "NodeClass")
        .doesNotContain("Int32");
    tools.fails("invalid_argument", "schema_list_types", "options", Map.of("offset", 513));
    tools.fails("invalid_argument", "schema_list_types", "options", Map.of("rootTypeId", "i=22"));
    tools.fails("invalid_argument", "schema_list_types", "sessionName", "line1");
  }
}
