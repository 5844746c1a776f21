package io.github.opcuamcp.schema;

import static io.github.opcuamcp.schema.Validators.below;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.opcuamcp.schema.model.TypeClosure;
import io.github.opcuamcp.schema.nodeset.NodeSets;
import io.github.opcuamcp.testkit.Lab;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.Element;
import org.w3c.dom.Node;

/** Our XSD and BSD beside the OPC Foundation's, type by type and field by field. */
@Tag("interop")
class OfficialFilesTest {
  private static final String UA = "http://opcfoundation.org/UA/";
  private static final List<String> LOAD_ORDER =
      List.of(
          "DI",
          "IA",
          "Machinery/Result",
          "ISA95-JOBCONTROL",
          "Machinery/Jobs",
          "MachineTool",
          "GMS",
          "AutoID");

  static ToolHarness tools;

  @BeforeAll
  static void load(@TempDir Path folder) throws IOException {
    try (Stream<Path> tree = Files.walk(Lab.data("nodesets"))) {
      tools =
          Kiln.tools(
              folder,
              new SchemaPack()
                  .withResolver(
                      NodeSets.read(
                          tree.filter(file -> file.toString().endsWith(".xml")).toList())));
    }
  }

  @AfterAll
  static void close() {
    tools.close();
  }

  static List<String> models() {
    return LOAD_ORDER;
  }

  private static Optional<String> file(String model, String ending) throws IOException {
    try (Stream<Path> files = Files.list(Lab.data("nodesets/" + model))) {
      Optional<Path> file = files.filter(path -> path.toString().endsWith(ending)).findFirst();
      return file.isEmpty() ? Optional.empty() : Optional.of(Files.readString(file.get()));
    }
  }

  /** AutoID's files are values in its NodeSet. */
  private static String official(String model, String format) throws IOException {
    Optional<String> file = file(model, "." + format.toLowerCase(Locale.ROOT));
    if (file.isPresent()) {
      return file.get();
    }
    Element variable =
        below(Validators.parse(file(model, ".xml").orElseThrow()), "UAVariable").stream()
            .filter(
                node ->
                    node.getAttribute("NodeId")
                        .equals(format.equals("Bsd") ? "ns=1;i=6016" : "ns=1;i=6018"))
            .findFirst()
            .orElseThrow();
    return new String(
        Base64.getMimeDecoder().decode(below(variable, "ByteString").get(0).getTextContent()),
        UTF_8);
  }

  private static List<String> typeIds(String model) throws IOException {
    String uri = Validators.parse(official(model, "Bsd")).getAttribute("TargetNamespace");
    return tools
        .ok("schema_list_types", "options", Map.of("namespaceUri", uri))
        .get("items")
        .findValuesAsText("typeId");
  }

  private static String ours(String model, String format) throws IOException {
    return Kiln.generate(tools, typeIds(model).get(0), "format", format, "scope", "Namespace");
  }

  private static String standard(String name) throws IOException {
    return Files.readString(Lab.data("nodesets/Schema/" + name));
  }

  private static String qualified(Element element, String attribute) {
    String[] parts = element.getAttribute(attribute).split(":", -1);
    return parts.length < 2
        ? parts[0]
        : "{"
            + element.lookupNamespaceURI(parts[0])
            + "}"
            + parts[1].replace("CharArray", "String");
  }

  private static List<Element> children(Element parent) {
    return below(parent, "*").stream()
        .filter(child -> child.getParentNode().equals((Node) parent))
        .toList();
  }

  /** Each type as its head and its fields. SourceType is left out, as the DI file has none. */
  private static Map<String, List<String>> bsd(String text) {
    Map<String, List<String>> types = new TreeMap<>();
    for (Element type : children(Validators.parse(text))) {
      if (type.getLocalName().equals("StructuredType")
          || type.getLocalName().equals("EnumeratedType")) {
        List<String> lines =
            new ArrayList<>(
                List.of(
                    type.getLocalName()
                        + " "
                        + qualified(type, "BaseType")
                        + type.getAttribute("LengthInBits")
                        + " "
                        + type.getAttribute("IsOptionSet")));
        children(type).stream()
            .filter(member -> member.hasAttribute("Name"))
            .forEach(
                member ->
                    lines.add(
                        Stream.of(
                                "Name",
                                "TypeName",
                                "Value",
                                "Length",
                                "LengthField",
                                "SwitchField",
                                "SwitchValue")
                            .map(
                                key ->
                                    key.equals("TypeName")
                                        ? qualified(member, key)
                                        : member.getAttribute(key))
                            .collect(joining("|"))));
        types.put(type.getAttribute("Name"), lines);
      }
    }
    return types;
  }

  /** Each type and global element as its particles. The official files differ on nillable. */
  private static Map<String, List<String>> xsd(String text) {
    Map<String, List<String>> types = new TreeMap<>();
    for (Element type : children(Validators.parse(text))) {
      if (type.getLocalName().equals("element")) {
        types.put("element " + type.getAttribute("name"), List.of(qualified(type, "type")));
      } else if (type.hasAttribute("name")) {
        types.put(
            type.getAttribute("name"),
            below(type, "*").stream()
                .filter(
                    part ->
                        Set.of("element", "extension", "restriction", "enumeration", "choice")
                            .contains(part.getLocalName()))
                .map(
                    part ->
                        String.join(
                            "|",
                            part.getLocalName(),
                            part.getAttribute("name") + part.getAttribute("value"),
                            qualified(part, "type") + qualified(part, "base"),
                            part.getAttribute("minOccurs"),
                            part.getAttribute("maxOccurs").replace("1", "")))
                .collect(Collectors.toCollection(ArrayList::new)));
      }
    }
    return types;
  }

  private static void assertSame(
      Map<String, List<String>> ours, Map<String, List<String>> official) {
    assertThat(ours.keySet()).isEqualTo(official.keySet()).isNotEmpty();
    org.assertj.core.api.SoftAssertions.assertSoftly(
        softly ->
            official.forEach(
                (name, lines) -> softly.assertThat(ours.get(name)).as(name).isEqualTo(lines)));
  }

  private static void correct(
      Map<String, List<String>> types, String type, String fault, String right) {
    assertThat(types.get(type))
        .as("The official %s has its known fault", type)
        .anyMatch(line -> line.contains(fault));
    types.get(type).replaceAll(line -> line.replace(fault, right));
  }

  @ParameterizedTest
  @MethodSource("models")
  void ourBsdAgreesWithTheOfficialOne(String model) throws IOException {
    Map<String, List<String>> official = bsd(official(model, "Bsd"));
    if (model.equals("Machinery/Jobs")) {
      // The file has bit numbers where masks belong.
      correct(official, "OutputInfoType", "SerialNumber||2", "SerialNumber||4");
      correct(official, "OutputInfoType", "LotNumber||1", "LotNumber||2");
      correct(official, "OutputInfoType", "OrderNumber||0", "OrderNumber||1");
      official.get("OutputInfoType").add(1, "None||0||||");
    }
    assertSame(bsd(ours(model, "Bsd")), official);
  }

  @ParameterizedTest
  @MethodSource("models")
  void ourXsdAgreesWithTheOfficialOne(String model) throws IOException {
    String text = ours(model, "Xsd");
    String target = Validators.parse(official(model, "Xsd")).getAttribute("targetNamespace");
    assertThat(Validators.parse(text).getAttribute("targetNamespace")).isEqualTo(target);
    Map<String, List<String>> official = xsd(official(model, "Xsd"));
    Map<String, List<String>> ours = xsd(text);
    String extensionObject = "{" + TypeClosure.UA_XML_NAMESPACE + "}ExtensionObject";
    switch (model) {
      case "Machinery/Result" ->
          correct(
              official,
              "ResultTransferOptionsDataType",
              extensionObject,
              "{" + target + "}BaseResultTransferOptionsDataType");
      case "GMS" ->
          Stream.of("Cartesian", "Cylindrical")
              .forEach(
                  shape ->
                      correct(
                          official,
                          shape + "WorkspaceType",
                          extensionObject,
                          "{" + target + "}WorkspaceType"));
      case "Machinery/Jobs" -> {
        correct(
            official,
            "OutputInformationDataType",
            "{http://www.w3.org/2001/XMLSchema}unsignedByte",
            "{" + target + "}OutputInfoType");
        assertThat(ours.get("OutputInfoType")).singleElement().asString().contains("unsignedByte");
        ours.keySet().removeIf(name -> name.endsWith("OutputInfoType"));
      }
      // A slash and a space make no XML name, so the official file does not compile.
      case "AutoID" ->
          Map.of("N/S Hemisphere", "N_S_Hemisphere", "E/W Hemisphere", "E_W_Hemisphere")
              .forEach((fault, right) -> correct(official, "WGS84Coordinate", fault, right));
      default -> {}
    }
    assertSame(ours, official);
  }

  @ParameterizedTest
  @MethodSource("models")
  void everyDocumentOfEitherScopeIsValid(String model) throws Exception {
    var binarySchema = Validators.xsd(List.of(standard("OPCBinarySchema.xsd"))).newValidator();
    List<String> imports = new ArrayList<>(List.of(standard("Opc.Ua.Types.xsd")));
    for (String earlier : LOAD_ORDER.subList(0, LOAD_ORDER.indexOf(model))) {
      imports.add(ours(earlier, "Xsd"));
    }
    List<String> ids = typeIds(model);
    for (int i = -1; i < ids.size(); i++) {
      String id = ids.get(Math.max(i, 0));
      String scope = i < 0 ? "Namespace" : "Type";
      Validators.xsd(
          Stream.concat(
                  imports.stream(),
                  Stream.of(Kiln.generate(tools, id, "format", "Xsd", "scope", scope)))
              .toList());
      binarySchema.validate(
          Validators.source(Kiln.generate(tools, id, "format", "Bsd", "scope", scope)));
      Validators.json(Kiln.generate(tools, id, "format", "JsonCompact", "scope", scope));
      Validators.json(Kiln.generate(tools, id, "format", "JsonVerbose", "scope", scope));
    }
  }

  @Test
  void namespaceZeroHasTheFieldsOfTheOfficialDictionary() throws Exception {
    String text = Kiln.generate(tools, "i=296", "format", "Bsd", "scope", "Namespace");
    Validators.xsd(List.of(standard("OPCBinarySchema.xsd")))
        .newValidator()
        .validate(Validators.source(text));
    Validators.xsd(List.of(Kiln.generate(tools, "i=296", "format", "Xsd", "scope", "Namespace")));
    Map<String, List<String>> ours = bsd(text);
    Map<String, List<String>> official = bsd(standard("Opc.Ua.Types.bsd"));
    // Ours is a later release, with more types and values, and two names changed.
    official.keySet().retainAll(ours.keySet());
    correct(official, "JsonDataSetMessageContentMask", "ReversibleFieldEncoding", "FieldEncoding1");
    correct(official, "SubscriptionDiagnosticsDataType", "OverFlow", "Overflow");
    assertThat(official).hasSizeGreaterThan(350);
    org.assertj.core.api.SoftAssertions.assertSoftly(
        softly ->
            official.forEach(
                (name, lines) -> {
                  if (lines.get(0).startsWith("Structured")) {
                    softly.assertThat(ours.get(name)).as(name).isEqualTo(lines);
                  } else {
                    softly.assertThat(ours.get(name)).as(name).containsAll(lines);
                  }
                }));
  }

  @Test
  void anArrayOfAnyStandardTypeCompilesAgainstTheOfficialXsd(@TempDir Path folder)
      throws Exception {
    String standard = standard("Opc.Ua.Types.xsd");
    Set<String> known = xsd(standard).keySet();
    String[] fields =
        io.github.opcuamcp.schema.internal.StandardTypes.model().types().stream()
            .filter(type -> known.contains(type.name()) || TypeClosure.isBuiltIn(type.id()))
            .flatMap(
                type ->
                    Stream.of(-1, 1)
                        .map(
                            rank ->
                                "Name='%s%d' DataType='%s' ValueRank='%d'"
                                    .formatted(type.name(), rank, type.id(), rank)))
            .toArray(String[]::new);
    assertThat(fields).hasSizeGreaterThan(700);
    try (var own =
        Kiln.tools(folder, Kiln.pack(folder, Kiln.nodeSet(Kiln.type("All", "i=22", fields))))) {
      Validators.xsd(List.of(standard, Kiln.generate(own, Kiln.id("All"), "format", "Xsd")));
    }
  }

  @Test
  void xmlValuesPassTheXsdOfOurOwnModel(@TempDir Path folder) throws Exception {
    try (var own = Kiln.tools(folder, Kiln.pack(folder, Kiln.xml()))) {
      var validator =
          Validators.xsd(
                  List.of(
                      standard("Opc.Ua.Types.xsd"),
                      Kiln.generate(own, Kiln.id("Gas"), "format", "Xsd", "scope", "Namespace")))
              .newValidator();
      String firing =
          "<Firing xmlns='urn:test:kiln:xml' xmlns:ua='"
              + TypeClosure.UA_XML_NAMESPACE
              + "'><Lot>A</Lot><Gas>Argon_5</Gas><Fans>1</Fans><Stop><SwitchField>2</SwitchField><Cones><ua:UInt16>4</ua:UInt16></Cones></Stop><Size><Höhe_in__m>5</Höhe_in__m></Size><Limits><ua:Range><ua:Low>1</ua:Low></ua:Range></Limits></Firing>";
      validator.validate(Validators.source(firing));
      validator.validate(
          Validators.source(
              "<Ramp xmlns='urn:test:kiln:xml'><EncodingMask>1</EncodingMask><Celsius>1</Celsius><Rate>2</Rate></Ramp>"));
      assertThatThrownBy(
              () -> validator.validate(Validators.source(firing.replace("Argon_5", "Argon_1"))))
          .hasMessageContaining("Argon_1");
      Validators.xsd(List.of(standard("OPCBinarySchema.xsd")))
          .newValidator()
          .validate(
              Validators.source(
                  Kiln.generate(own, Kiln.id("Gas"), "format", "Bsd", "scope", "Namespace")));
    }
  }

  @Test
  void missingModelsAreNamed() {
    assertThatThrownBy(
            () ->
                NodeSets.read(
                    List.of(
                        Lab.data("nodesets/Machinery/Jobs/Opc.Ua.Machinery.Jobs.Nodeset2.xml"))))
        .hasMessageContaining(UA + "ISA95-JOBCONTROL_V2/");
  }
}
