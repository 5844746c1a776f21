package io.github.opcuamcp.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.inject.Binder;
import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.core.value.JsonForm;
import io.github.opcuamcp.core.value.StructValue;
import io.github.opcuamcp.core.value.ValueCodec;
import io.github.opcuamcp.schema.model.TypeClosure;
import io.github.opcuamcp.testkit.Lab;
import io.github.opcuamcp.testkit.ToolHarness;
import jakarta.inject.Inject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values that node-opcua encoded, against schemas from its own type definitions. */
@Tag("interop")
class SchemaLabTest {
  record Nothing() {}

  record Sample(NodeAddress type, JsonNode compact, JsonNode verbose) {}

  record Samples(List<Sample> samples) {}

  /** Gives every structure in every variable under Objects, as core writes it. */
  static final class Harvest implements Tool<Nothing, Samples> {
    private final Sessions sessions;

    @Inject
    Harvest(Sessions sessions) {
      this.sessions = sessions;
    }

    @Override
    public ToolSpec spec() {
      return ToolSpec.readOnly("Harvest", "Harvest", "Collects structures.")
          .withTimeout(Duration.ofMinutes(3));
    }

    @Override
    public Samples call(Nothing arguments, ToolCall call) {
      UaSession session = sessions.borrow(Optional.empty(), call);
      Set<NodeId> seen = new LinkedHashSet<>();
      for (List<NodeId> level = List.of(NodeIds.ObjectsFolder); !level.isEmpty(); ) {
        level =
            session
                .browse(
                    level.stream()
                        .map(id -> Requests.forward(id, NodeIds.HierarchicalReferences))
                        .toList())
                .stream()
                .flatMap(result -> result.targets(session.namespaces()).stream())
                .filter(seen::add)
                .toList();
      }
      Set<Sample> samples = new LinkedHashSet<>();
      session
          .read(seen.stream().map(Requests::value).toList())
          .forEach(value -> collect(value.value(), session.values(), samples));
      return new Samples(List.copyOf(samples));
    }

    private static void collect(Object value, ValueCodec codec, Set<Sample> samples) {
      if (value instanceof Variant variant) {
        collect(variant.value(), codec, samples);
      } else if (value instanceof Object[] items) {
        Stream.of(items).forEach(item -> collect(item, codec, samples));
      } else if (value instanceof ExtensionObject object && !object.isNull()) {
        collect(codec.decode(object), codec, samples);
      } else if (value instanceof StructValue structure) {
        samples.add(
            new Sample(
                structure.type().id(),
                codec.write(structure, JsonForm.COMPACT),
                codec.write(structure, JsonForm.VERBOSE)));
        structure.fields().values().forEach(field -> collect(field, codec, samples));
      }
    }
  }

  record HarvestPack() implements Pack {
    @Override
    public void configure(Binder binder) {
      ToolBinder.in(binder, "schemas").tool(Harvest.class);
    }
  }

  static ToolHarness tools;

  @BeforeAll
  static void connect(@TempDir Path folder) {
    tools =
        ToolHarness.of(
            ToolSet.builder()
                .add(new SchemaPack())
                .add(new CorePack())
                .add(new HarvestPack())
                .settings(Kiln.settings(folder).server(Lab.shared().settings()).build()));
  }

  @AfterAll
  static void close() {
    tools.close();
  }

  @ParameterizedTest
  @CsvSource({"compact,JsonCompact", "verbose,JsonVerbose"})
  void everyStructureValidatesUntilItIsSpoilt(String key, String format) {
    Map<String, Predicate<JsonNode>> schemas = new HashMap<>();
    Set<String> names = new TreeSet<>();
    for (JsonNode sample : tools.ok("Harvest").get("samples")) {
      String type = sample.get("type").asText();
      Predicate<JsonNode> schema =
          schemas.computeIfAbsent(
              type,
              id -> {
                String text = Kiln.generate(tools, id, "source", "Session", "format", format);
                names.add(Json.parse(text).get("title").asText());
                return Validators.json(text);
              });
      var value = (ObjectNode) sample.get(key);
      assertThat(schema)
          .as("%s %s", type, value)
          .accepts(value)
          .rejects(value.deepCopy().put("NoSuchField", 1));
      value
          .properties()
          .forEach(
              field ->
                  assertThat(schema)
                      .as("%s.%s", type, field.getKey())
                      .rejects(
                          value
                              .deepCopy()
                              .set(
                                  field.getKey(),
                                  field.getValue().isBoolean()
                                      ? TextNode.valueOf("true")
                                      : BooleanNode.TRUE)));
      assertThat(
              tools
                  .ok(
                      "schema_validate",
                      "typeId",
                      type,
                      "value",
                      Json.write(value),
                      "options",
                      Map.of("source", "Session", "format", format))
                  .get("errors"))
          .as("%s %s", type, value)
          .isEmpty();
    }
    assertThat(names)
        .contains(
            "PointDataType",
            "FeatureDataType",
            "NoteDataType",
            "ReadingUnion",
            "TransformDataType",
            "CharacteristicDataType",
            "ResultDataType",
            "ResultMetaDataType",
            "EUInformation",
            "Range",
            "Argument",
            "ServerStatusDataType");
  }

  @Test
  void everyNamespaceOfTheServerGivesSchemas() throws Exception {
    List<String> xsds =
        new ArrayList<>(List.of(Files.readString(Lab.data("nodesets/Schema/Opc.Ua.Types.xsd"))));
    var binarySchema =
        Validators.xsd(List.of(Files.readString(Lab.data("nodesets/Schema/OPCBinarySchema.xsd"))))
            .newValidator();
    List<JsonNode> uris =
        tools
            .ok("schema_list_types", "options", Map.of("source", "Session", "maxResults", 1))
            .get("namespaces")
            .valueStream()
            .skip(1)
            .toList();
    for (JsonNode uri : uris) {
      JsonNode items =
          tools
              .ok(
                  "schema_list_types",
                  "options",
                  Map.of("source", "Session", "namespaceUri", uri.asText()))
              .get("items");
      if (!items.isEmpty()) {
        String id = items.at("/0/expandedNodeId").asText();
        Validators.json(Kiln.generate(tools, id, "source", "Session", "scope", "Namespace"));
        xsds.add(
            Kiln.generate(tools, id, "source", "Session", "scope", "Namespace", "format", "Xsd"));
        Map<String, String> bsd =
            Map.of("source", "Session", "scope", "Namespace", "format", "Bsd");
        if (items.findValuesAsText("displayName").contains("TransformDataType")) {
          assertThat(
                  tools
                      .fails(
                          "capability_not_supported",
                          "schema_generate",
                          "typeId",
                          id,
                          "options",
                          bsd)
                      .toString())
              .contains("Rotation", "matrix");
        } else {
          binarySchema.validate(
              Validators.source(
                  tools
                      .ok("schema_generate", "typeId", id, "options", bsd)
                      .get("content")
                      .asText()));
        }
      }
    }
    assertThat(xsds).hasSizeGreaterThan(7);
    String uri =
        NodeAddress.parse(
                tools
                    .ok(
                        "schema_inspect_type",
                        "typeId",
                        Lab.shared().node("type.matrixField"),
                        "options",
                        Map.of("source", "Session"))
                    .get("typeId")
                    .asText())
            .namespaceUri();
    String transform =
        "<TransformDataType xmlns='"
            + uri.replaceAll("/$", "")
            + "/Types.xsd'><Rotation xmlns:ua='"
            + TypeClosure.UA_XML_NAMESPACE
            + "'>%s</Rotation></TransformDataType>";
    var validator = Validators.xsd(xsds).newValidator();
    validator.validate(
        Validators.source(
            transform.formatted(
                "<ua:Dimensions><ua:Int32>1</ua:Int32><ua:Int32>1</ua:Int32></ua:Dimensions><ua:Elements><ua:Double>1</ua:Double></ua:Elements>")));
    assertThatThrownBy(() -> validator.validate(Validators.source(transform.formatted("<Row/>"))))
        .hasMessageContaining("Row");
  }

  @Test
  void theServersTypesLoadAndShowTheirQuality() {
    Lab lab = Lab.shared();
    assertThat(
            tools
                .ok(
                    "schema_load_types",
                    "typeIds",
                    List.of(lab.node("type.nested"), lab.node("type.union")))
                .get("definitionCount")
                .asInt())
        .isGreaterThanOrEqualTo(4);
    JsonNode note =
        tools.ok(
            "schema_inspect_type",
            "typeId",
            lab.node("type.optional"),
            "options",
            Map.of("source", "Session"));
    assertThat(note.at("/definition/StructureType").asText())
        .isEqualTo("StructureWithOptionalFields_1");
    assertThat(note.at("/attributes/dataTypeDefinition").fieldNames())
        .toIterable()
        .doesNotContain("Value", "Status");
  }
}
