package io.github.opcuamcp.tia;

import static io.github.opcuamcp.tia.Workbench.PLC;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.Lab;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportToolsTest {
  private final Path folder;
  private final Workbench bench;

  ExportToolsTest(@TempDir Path folder) {
    this.folder = folder;
    bench = new Workbench(folder, tia -> {}, core -> core.maxReplyBytes(50_000)).withPlc();
  }

  @AfterEach
  void close() {
    bench.close();
  }

  private JsonNode export(String block, Object... more) {
    return bench.ok(
        "tia_export_block",
        Stream.concat(Stream.of("plc", PLC, "block", block), Stream.of(more)).toArray());
  }

  @Test
  void onlyARealChangeAltersTheNormalizedHashAndTheVerdict() {
    bench.putFb("Motor", "#Count := #Count + 1;");
    JsonNode first = export("Motor");
    String xml = first.get("xml").asText();
    assertThat(first.get("sha256").asText())
        .isEqualTo(Hashing.sha256().hashString(xml, UTF_8).toString())
        .isNotEqualTo(export("Motor").get("sha256").asText());
    assertThat(first.get("bytes").asInt()).isEqualTo(Json.byteLength(xml));
    assertThat(export("Motor").get("normalizedSha256")).isEqualTo(first.get("normalizedSha256"));
    String checkedOut = "\uFEFF" + xml.replace("\n", "\r\n").replace("UId=\"", "UId=\"7");
    assertThat(
            bench
                .ok("tia_block_compare", "plc", PLC, "block", "Motor", "xml", checkedOut)
                .get("verdict")
                .asText())
        .isEqualTo("equal");

    bench.putFb("Motor", "#Count := #Count - 1;");
    JsonNode compared =
        bench.ok("tia_block_compare", "plc", PLC, "block", "Motor", "xml", checkedOut);
    assertThat(compared.get("verdict").asText()).isEqualTo("different");
    assertThat(compared.at("/changes/0/before").asText()).contains("+ 1");
    assertThat(compared.at("/changes/0/after").asText()).contains("- 1");
    assertThat(compared.at("/firstDifference/actual").asText()).contains("\"-\"");
  }

  @Test
  void anExportBeyondTheBudgetSaysHowToGetIt() throws IOException {
    bench.putFb("Long", "#Count := #Count + 1;\n".repeat(200));
    JsonNode inline = export("Long");
    assertThat(inline.get("xmlOmitted").asBoolean() && !inline.has("xml")).isTrue();
    assertThat(export("Long", "path", "Long.xml").get("bytes").asLong())
        .isEqualTo(Files.size(folder.resolve("Long.xml")));
    bench.bridge.forgetReceived();
    assertThat(
            bench
                .tools
                .call(
                    "tia_export_block",
                    ToolHarness.arguments("plc", PLC, "block", "Long", "path", "Long.xml"))
                .error())
        .isTrue();
    bench.fails(
        "invalid_argument", "tia_block_compare", "plc", PLC, "block", "Long", "xml", "<html/>");
    assertThat(bench.bridge.received()).isEmpty();
  }

  @Test
  void driftSortsEveryBlockAndFile() throws IOException {
    for (String name : List.of("Same", "Edited", "Deleted", "Broken")) {
      bench.putFb(name, "#On := TRUE;");
      export(name, "path", name + ".xml");
    }
    export("Main", "path", "ob1.XML");
    assertThat(bench.ok("tia_project_drift", "plc", PLC, "path", ".").get("verdict").asText())
        .isEqualTo("equal");
    Files.writeString(folder.resolve("junk.xml"), "<Document>");
    assertThat(bench.ok("tia_project_drift", "plc", PLC, "path", ".").get("verdict").asText())
        .isEqualTo("incomplete");

    bench.putFb("Edited", "#On := FALSE;");
    bench.putFb("Broken", "#Off := TRUE;");
    bench.putFb("New", ";");
    bench.ok("tia_block_delete", "plc", PLC, "block", "Deleted");
    Files.copy(
        folder.resolve("Same.xml"),
        Files.createDirectory(folder.resolve("old")).resolve("Same.xml"));
    JsonNode drift = bench.ok("tia_project_drift", "plc", PLC, "path", ".");
    assertThat(drift.get("verdict").asText()).isEqualTo("different");
    assertThat(drift.get("equal"))
        .extracting(JsonNode::asText)
        .containsExactlyInAnyOrder("Same", "Main");
    assertThat(drift.get("different").findValuesAsText("block")).containsExactly("Edited");
    assertThat(drift.get("missingInProject").findValuesAsText("block")).containsExactly("Deleted");
    assertThat(drift.get("missingInFolder")).extracting(JsonNode::asText).containsExactly("New");
    assertThat(drift.get("notCompared").findValuesAsText("file"))
        .containsExactlyInAnyOrder("Broken.xml", "junk.xml", "old/Same.xml");
  }

  @Test
  @Tag("interop")
  void realExportsPassTheImportGuardsAndCompareAsTheyShould() throws IOException {
    Path samples = Lab.data("simaticml");
    try (Stream<Path> files = Files.list(samples)) {
      List<Path> blocks =
          files
              .filter(file -> file.toString().matches(".*-(fb|fc|ob|globaldb|instancedb)[-.].*xml"))
              .sorted()
              .toList();
      assertThat(blocks).hasSizeGreaterThan(10);
      for (Path file : blocks) {
        String xml = Files.readString(file);
        String name =
            bench
                .ok("tia_import_xml", "plc", PLC, "xml", xml, "override", true)
                .at("/imported/0/name")
                .asText();
        if (!file.toString().contains("instancedb")) {
          assertThat(verdict(name, file)).as(file.toString()).isEqualTo("equal");
        }
      }
    }
    String mode =
        bench
            .ok(
                "tia_import_xml",
                "plc",
                PLC,
                "xml",
                Files.readString(samples.resolve("v17-fc-lad-mode.b.xml")),
                "override",
                true)
            .at("/imported/0/name")
            .asText();
    assertThat(verdict(mode, samples.resolve("derived-v17-fc-lad-mode.renumbered-crlf.xml")))
        .isEqualTo("equal");
    assertThat(verdict(mode, samples.resolve("derived-v17-fc-lad-mode.rewired.xml")))
        .isEqualTo("different");
  }

  private String verdict(String block, Path file) throws IOException {
    return bench
        .ok("tia_block_compare", "plc", PLC, "block", block, "xml", Files.readString(file))
        .get("verdict")
        .asText();
  }
}
