package io.github.opcuamcp.schema.nodeset;

import static io.github.opcuamcp.schema.Kiln.nodeSet;
import static io.github.opcuamcp.schema.Kiln.type;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.core.types.Definition;
import io.github.opcuamcp.schema.Kiln;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NodeSetsTest {
  @TempDir Path folder;

  private NodeSets read(String... files) {
    return NodeSets.read(Stream.of(files).map(xml -> Kiln.save(folder, xml)).toList());
  }

  private List<DataType> types(byte[] bytes) throws IOException {
    return NodeSets.read(List.of(Files.write(folder.resolve("saved.xml"), bytes)))
        .typesIn(Kiln.URI)
        .toList();
  }

  @Test
  void theWayAFileWasSavedMakesNoDifference() throws IOException {
    String clean = Kiln.xml();
    List<DataType> expected = types(clean.getBytes(UTF_8));
    assertThat(expected).hasSize(9);
    String utf16 = "\uFEFF" + clean.replace("utf-8", "utf-16");
    for (byte[] bytes :
        List.of(
            ("\uFEFF" + clean).getBytes(UTF_8),
            clean.replace("\n", "\r\n").getBytes(UTF_8),
            utf16.getBytes(StandardCharsets.UTF_16LE),
            utf16.getBytes(StandardCharsets.UTF_16BE),
            ("\uFEFF" + clean).getBytes(StandardCharsets.UTF_16LE),
            ("\uFEFF" + clean).getBytes(StandardCharsets.UTF_16BE),
            clean.replace("utf-8", "ISO-8859-1").getBytes(StandardCharsets.ISO_8859_1),
            clean
                .replace("DataType=\"Double\"", "DataType=\"i=11\"")
                .replace("\"HasSubtype\" Is", "\"ns=0;i=45\" Is")
                .getBytes(UTF_8),
            clean
                .replace(">i=2", "><!-- <Old/> -->\n i=<![CDATA[2]]>")
                .replace("<Field", "<!-- <Field Name='X'/> --><?pi?><Field")
                .getBytes(UTF_8),
            clean
                .replaceAll("<(/?)(\\w)", "<$1u:$2")
                .replace("xmlns=", "xmlns:u=")
                .getBytes(UTF_8))) {
      assertThat(types(bytes)).isEqualTo(expected);
    }
  }

  @Test
  void filesComeInAnyOrderAndAMissingOneIsNamed() {
    String glaze =
        "<UANodeSet><NamespaceUris><Uri>urn:a:glaze</Uri><Uri>urn:test:kiln</Uri></NamespaceUris><Models><Model ModelUri='urn:a:glaze'><RequiredModel ModelUri='urn:test:kiln'/></Model></Models>"
            + type("Dip", "ns=2;s=Ramp", "Name='Gas' DataType='ns=2;s=Gas'")
            + "</UANodeSet>";
    for (NodeSets both : List.of(read(glaze, Kiln.xml()), read(Kiln.xml(), glaze, Kiln.xml()))) {
      assertThat(both.namespaces()).containsExactly(Kiln.URI, "urn:a:glaze");
      assertThat(
              ((Definition.Structure)
                      both.find(NodeAddress.parse("nsu=urn:a:glaze;s=Dip"))
                          .orElseThrow()
                          .definition())
                  .fields())
          .extracting(Definition.Field::name)
          .containsExactly("Celsius", "Rate", "Gas");
    }
    assertThatThrownBy(() -> read(glaze)).hasMessageContaining("requires the model urn:test:kiln");
  }

  @Test
  void inheritedFieldsThatAFileRepeatsCountOnce() {
    NodeSets types =
        read(
            nodeSet(type("A", "i=22", "Name='X'") + type("B", "ns=1;s=A", "Name='X'", "Name='Y'")));
    assertThat(
            ((Definition.Structure)
                    types.find(NodeAddress.parse(Kiln.id("B"))).orElseThrow().definition())
                .fields())
        .extracting(Definition.Field::name)
        .containsExactly("X", "Y");
  }

  private Definition definition(String name, String nodes) {
    return read(nodeSet(nodes)).find(NodeAddress.parse(Kiln.id(name))).orElseThrow().definition();
  }

  private static String undefined(String name, String supertype) {
    return type(name, supertype).replace("<Definition></Definition>", "");
  }

  private static String property(String name, String entries) {
    return "<UAVariable NodeId='ns=1;s=%s' BrowseName='%s'><References><Reference ReferenceType='HasProperty' IsForward='false'>ns=1;s=T</Reference></References><Value><List>%s</List></Value></UAVariable>"
        .formatted(name, name, entries);
  }

  private static String texts(String... names) {
    return Stream.of(names)
        .map("<LocalizedText><Locale>en</Locale><Text>%s</Text></LocalizedText>"::formatted)
        .collect(joining());
  }

  @Test
  void propertiesNameValuesAndBitsWhereThereIsNoDefinition() {
    String names = texts("Off", "", "On");
    var items = List.of(new Definition.Item("Off", 0, ""), new Definition.Item("On", 2, ""));
    assertThat(definition("T", undefined("T", "i=29") + property("EnumStrings", names)))
        .isEqualTo(new Definition.Enumeration(items));
    assertThat(definition("T", property("OptionSetValues", names) + type("T", "i=5")))
        .isEqualTo(new Definition.OptionSet(items));
    String back =
        "<ExtensionObject><TypeId><Identifier>i=7616</Identifier></TypeId><Body><EnumValueType><Value> -1 </Value><DisplayName><Text>Back</Text></DisplayName><Description><Text>Reverse</Text></Description></EnumValueType></Body></ExtensionObject>";
    assertThat(definition("T", undefined("T", "i=29") + property("EnumValues", back)))
        .isEqualTo(new Definition.Enumeration(List.of(new Definition.Item("Back", -1, "Reverse"))));
    String binary = "<ExtensionObject><Body><ByteString>AA==</ByteString></Body></ExtensionObject>";
    assertThat(definition("T", undefined("T", "i=29") + property("EnumValues", back + binary)))
        .as("Half a list is none")
        .isEqualTo(new Definition.Enumeration(List.of()));
    assertThat(
            definition(
                "T", type("T", "i=29", "Name='Own' Value='7'") + property("EnumStrings", names)))
        .isEqualTo(new Definition.Enumeration(List.of(new Definition.Item("Own", 7, ""))));
  }

  @Test
  void anUnsignedTypeWithNamedValuesIsNoOptionSet() {
    assertThat(
            definition(
                "T",
                type("T", "i=3", "Name='Off' Value='0'", "Name='On' Value='1'")
                    + property("EnumStrings", texts("Off", "On"))))
        .isEqualTo(new Definition.Simple());
  }

  @Test
  void aStructureWithoutADefinitionIsEmptyOnlyIfItsFileDefinesASubtype() {
    String base = undefined("A", "i=22");
    assertThat(definition("A", base + undefined("B", "ns=1;s=A")))
        .isInstanceOf(Definition.Unknown.class);
    assertThat(definition("B", base + type("B", "ns=1;s=A", "Name='X' DataType='i=6'")))
        .isEqualTo(
            new Definition.Structure(
                false, List.of(Definition.Field.of("X", NodeAddress.standard(6), -1))));
  }

  @Test
  void aDefinitionInsideAFieldIsNotTakenForAVariant() {
    String nested =
        "<Field Name='X'><Definition><Field Name='Y' DataType='i=6'/></Definition></Field>";
    assertThat(definition("T", type("T", "i=22", "Name='X'").replace("<Field Name='X'/>", nested)))
        .isInstanceOfSatisfying(
            Definition.Unknown.class,
            unknown -> assertThat(unknown.reason()).contains("inside it"));
  }

  @Test
  void anUnknownEncodingIsRefused() {
    assertThatThrownBy(() -> read(Kiln.xml().replace("utf-8", "no-such-code")))
        .isInstanceOf(NodeSetException.class)
        .hasMessageContaining("line 1");
  }

  @Test
  void aTruncatedFileNamesItsLine() {
    String cut = Kiln.xml().lines().limit(30).collect(joining("\n"));
    assertThatThrownBy(() -> read(cut))
        .isInstanceOf(NodeSetException.class)
        .hasMessageContaining(".xml, line 30: the XML is cut short");
  }

  static Stream<String[]> faults() {
    return Stream.of(
        new String[] {
          "<!DOCTYPE UANodeSet [<!ENTITY a 'b'>]><UANodeSet/>", "DOCTYPE is not allowed"
        },
        new String[] {
          "<!DOCTYPE UANodeSet SYSTEM 'missing.dtd'><UANodeSet/>", "DOCTYPE is not allowed"
        },
        new String[] {"<!DOCTYPE UANodeSet [\u0001]><UANodeSet/>", "line 1"},
        new String[] {
          nodeSet("<ua:UADataType/>"),
          "line 2: the XML is cut short or not well-formed. An XML namespace"
        },
        new String[] {"", "line 1"},
        new String[] {"<schema/>", "no NodeSet2 file"},
        new String[] {nodeSet("") + "<More/>", "not well-formed"},
        new String[] {nodeSet("<a>".repeat(5000)), "line 2"},
        new String[] {
          nodeSet(type("A", "ns=1;s=B") + type("B", "ns=1;s=A")), "cycle in its supertypes"
        },
        new String[] {nodeSet(type("A", "i=22") + type("A", "i=29")), "two supertypes"},
        new String[] {
          nodeSet(type("A", "i=22") + type("A", "i=22", "Name='X'")), "another definition"
        },
        new String[] {nodeSet(type("A", "ns=2;i=1")), "line 2: the namespace index 2"},
        new String[] {
          nodeSet(type("A", "i=22", "Name='X' DataType='Dubble'")), "line 2: Dubble is neither"
        },
        new String[] {
          nodeSet(type("A", "i=22", "Name='X' IsOptional='yes'")),
          "IsOptional must be true or false"
        },
        new String[] {
          nodeSet(type("A", "i=22", "Name='X' ArrayDimensions='2,'")), "ArrayDimensions must be"
        },
        new String[] {nodeSet(type("A", "i=22", "DataType='i=6'")), "<Field> has no Name"},
        new String[] {
          nodeSet(type("A", "i=22", "Name='X'").replace("<Field", "<Feild")), "not <Feild>"
        });
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aFaultIsRefusedWithItsCause(String xml, String cause) {
    assertThatThrownBy(() -> read(xml))
        .isInstanceOf(NodeSetException.class)
        .hasMessageContainingAll(".xml", cause);
  }

  @Test
  void bytesOfAnotherEncodingAreRefused() {
    for (byte[] bytes :
        List.of(
            Kiln.xml().getBytes(StandardCharsets.ISO_8859_1),
            new byte[] {-2, -1, 0, '<', (byte) 0xDC, 0, 0, 'a'})) {
      assertThatThrownBy(() -> types(bytes))
          .isInstanceOf(NodeSetException.class)
          .hasMessageContaining("Save the file as UTF-8");
    }
  }

  @Test
  void aPathThatIsNoFileIsNamed() {
    assertThatThrownBy(() -> NodeSets.read(List.of(folder.resolve("none.xml"))))
        .hasMessageEndingWith("none.xml does not exist.");
    assertThatThrownBy(() -> NodeSets.read(List.of(folder))).hasMessageContaining("is a folder");
  }
}
