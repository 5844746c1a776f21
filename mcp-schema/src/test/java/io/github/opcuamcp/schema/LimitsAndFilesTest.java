package io.github.opcuamcp.schema;

import static io.github.opcuamcp.schema.Kiln.id;
import static io.github.opcuamcp.schema.Kiln.type;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.core.types.Definition;
import io.github.opcuamcp.core.types.TypeIds;
import io.github.opcuamcp.schema.format.SchemaFormat;
import io.github.opcuamcp.schema.format.SchemaGenerator;
import io.github.opcuamcp.schema.model.SchemaLimits;
import io.github.opcuamcp.schema.model.TypeResolver;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LimitsAndFilesTest {
  private static final SchemaLimits ALL = SchemaLimits.CEILING;

  @TempDir Path folder;

  private List<String> written() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("out"))) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  static Stream<Object[]> limits() {
    return Stream.of(
        new Object[] {ALL.withMaxTypes(3), "definitions"},
        new Object[] {ALL.withMaxFieldsPerType(8), "9 fields"},
        new Object[] {ALL.withMaxDepth(1), "deeper than 1"},
        new Object[] {ALL.withMaxSchemaBytes(500), "500 bytes"});
  }

  @ParameterizedTest
  @MethodSource("limits")
  void aLimitThatIsPassedLeavesNoFile(SchemaLimits limits, String why) throws IOException {
    try (var tools = Kiln.tools(folder, Kiln.pack(folder, Kiln.xml()).withLimits(limits))) {
      for (SchemaFormat format : SchemaFormat.values()) {
        JsonNode error =
            tools.fails(
                "limit_exceeded",
                "schema_generate",
                "typeId",
                id("Firing"),
                "outputPath",
                "a",
                "options",
                Map.of("format", format.key()));
        assertThat(error.get("statusCode").asText()).isEqualTo("BadEncodingLimitsExceeded");
        assertThat(error.get("message").asText()).contains(why);
      }
    }
    assertThat(written()).isEmpty();
  }

  @Test
  void aHostCannotRaiseALimit() {
    assertThatThrownBy(() -> ALL.withMaxTypes(513)).hasMessageContaining("from 1 to 512");
    assertThatThrownBy(() -> ALL.withOperationTimeout(Duration.ofSeconds(31)))
        .hasMessageContaining("30000");
  }

  @Test
  void longChainsEndWithAClearError() {
    String subtypes =
        IntStream.range(0, 5000)
            .mapToObj(
                i -> type("S" + i, i == 0 ? "i=22" : "ns=1;s=S" + (i - 1), "Name='F" + i + "'"))
            .collect(joining());
    try (var tools = Kiln.tools(folder, Kiln.pack(folder, Kiln.nodeSet(subtypes)))) {
      tools.ok("schema_generate", "typeId", id("S31"));
      tools.fails("limit_exceeded", "schema_generate", "typeId", id("S32"));
      tools.fails("limit_exceeded", "schema_generate", "typeId", id("S4999"));
      tools.fails(
          "limit_exceeded",
          "schema_generate",
          "typeId",
          id("S0"),
          "options",
          Map.of("scope", "Namespace"));
    }
  }

  @Test
  void aFileIsTheInlineTextAndIsNeverOverwritten() throws IOException {
    try (var tools = Kiln.tools(folder, new SchemaPack())) {
      JsonNode reply = tools.ok("schema_generate", "typeId", "i=296", "outputPath", "a.json");
      byte[] bytes = Files.readAllBytes(folder.resolve("out/a.json"));
      assertThat(new String(bytes, UTF_8)).isEqualTo(Kiln.generate(tools, "i=296"));
      assertThat(reply.get("sha256").asText())
          .isEqualTo(Hashing.sha256().hashBytes(bytes).toString().toUpperCase(Locale.ROOT));
      assertThat(reply.get("bytesTransferred").asInt()).isEqualTo(bytes.length);
      assertThat(reply.has("content")).isFalse();
      tools.fails("invalid_argument", "schema_generate_openapi", "outputPath", "a.json");
      assertThat(folder.resolve("out/a.json")).hasBinaryContent(bytes);
    }
  }

  @Test
  void aBadPathIsRefusedBeforeTheServerIsAsked() throws IOException {
    var server = new FakeServer();
    try (var tools =
        ToolHarness.of(Kiln.builder(folder, new SchemaPack()).lend(server.lend("plc")))) {
      Files.createSymbolicLink(folder.resolve("out/link"), folder);
      for (String path :
          List.of(
              "../a.json", "link/a.json", "missing/a.json", folder.resolve("a.json").toString())) {
        tools.fails(
            "invalid_argument",
            "schema_generate",
            "typeId",
            "i=296",
            "outputPath",
            path,
            "options",
            Map.of("source", "Session"));
      }
    }
    assertThat(server.requests(UaRequestMessageType.class)).isEmpty();
    assertThat(folder.resolve("a.json")).doesNotExist();
  }

  @Test
  void withoutATransferRootWhatFitsComesInline() {
    try (var tools =
        ToolHarness.of(
            ToolSet.builder()
                .add(new SchemaPack())
                .settings(CoreSettings.builder().stateDir(folder).maxReplyBytes(50_000).build()))) {
      tools.ok("schema_generate_openapi");
      tools.fails("denied", "schema_generate", "typeId", "i=296", "outputPath", "a.json");
      assertThat(
              tools
                  .fails(
                      "limit_exceeded",
                      "schema_generate",
                      "typeId",
                      "i=296",
                      "options",
                      Map.of("scope", "Namespace"))
                  .get("hint")
                  .asText())
          .contains("outputPath");
      JsonNode page = tools.ok("schema_list_types", "options", Map.of("maxResults", 500));
      assertThat(page.get("nextOffset").asInt()).isEqualTo(page.get("items").size());
    }
  }

  @Test
  void aHostsGeneratorGetsAFiniteClosureAndACancelledCallLeavesNothing() throws IOException {
    var cancelled = new AtomicBoolean();
    SchemaGenerator names =
        (closure, out) -> {
          out.write(
              closure.types().stream().map(DataType::name).collect(joining(",")).getBytes(UTF_8));
          cancelled.set(true);
        };
    try (var tools =
        Kiln.tools(folder, Kiln.pack(folder, Kiln.xml()).withGenerator(SchemaFormat.XSD, names))) {
      assertThat(Kiln.generate(tools, id("Ramp"), "format", "Xsd")).isEqualTo("Step,Ramp");
      cancelled.set(false);
      tools
          .with(tools.context().withCancellation(cancelled::get))
          .fails(
              "cancelled",
              "schema_generate",
              "typeId",
              id("Ramp"),
              "outputPath",
              "a",
              "options",
              Map.of("format", "Xsd"));
    }
    assertThat(written()).isEmpty();
  }

  @Test
  void theHostsDeadlineEndsAGenerator() throws IOException {
    SchemaGenerator endless =
        (closure, out) -> {
          while (true) {
            out.write(new byte[0]);
          }
        };
    try (var tools =
        Kiln.tools(
            folder,
            new SchemaPack()
                .withLimits(ALL.withOperationTimeout(Duration.ofMillis(50)))
                .withGenerator(SchemaFormat.JSON_COMPACT, endless))) {
      tools.fails("timeout", "schema_generate", "typeId", "i=296", "outputPath", "a");
    }
    assertThat(written()).isEmpty();
  }

  @Test
  void onlyABoundedPartOfAnEndlessResolverIsRead() {
    var endless =
        new TypeResolver() {
          @Override
          public List<String> namespaces() {
            return List.of(Kiln.URI);
          }

          @Override
          public Optional<DataType> find(NodeAddress id) {
            NodeAddress next =
                NodeAddress.of(Kiln.URI, Long.parseLong(id.identifier().substring(2)) + 1);
            return Optional.of(
                new DataType(
                    id,
                    "T" + id.identifier(),
                    Optional.of(TypeIds.STRUCTURE),
                    false,
                    new Definition.Structure(false, List.of(Definition.Field.of("Next", next, 1))),
                    Optional.empty(),
                    Optional.empty(),
                    ""));
          }

          @Override
          public Stream<DataType> typesIn(String namespaceUri) {
            return Stream.iterate(0, i -> i + 1)
                .map(i -> find(NodeAddress.of(Kiln.URI, i)).orElseThrow());
          }
        };
    try (var tools =
        ToolHarness.of(
            Kiln.builder(folder, new SchemaPack()).replace(TypeResolver.class, endless))) {
      assertThat(
              tools
                  .ok("schema_list_types", "options", Map.of("namespaceUri", Kiln.URI))
                  .get("hasMore")
                  .asBoolean())
          .isTrue();
      tools.fails("limit_exceeded", "schema_generate", "typeId", "ns=1;i=1");
      tools.fails(
          "limit_exceeded",
          "schema_generate",
          "typeId",
          "ns=1;i=1",
          "options",
          Map.of("scope", "Namespace"));
    }
  }
}
