package io.github.opcuamcp.tia.simaticml;

import static io.github.opcuamcp.tia.simaticml.Xml.code;
import static io.github.opcuamcp.tia.simaticml.Xml.mixed;
import static io.github.opcuamcp.tia.simaticml.Xml.parse;
import static io.github.opcuamcp.tia.simaticml.Xml.rung;
import static io.github.opcuamcp.tia.simaticml.Xml.tagTable;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.testkit.ToolHarness;
import io.github.opcuamcp.testkit.ToolRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XmlToolsTest implements ToolRules {
  @TempDir Path root;
  @TempDir Path state;

  @Override
  public ToolSet.Builder packs() {
    return ToolSet.builder()
        .add(new SimaticMlPack())
        .settings(
            CoreSettings.builder()
                .profiles("tia")
                .stateDir(state)
                .transferRoot(root)
                .maxReplyBytes(5000)
                .build());
  }

  private static List<JsonNode> pages(ToolHarness tools, String tool, Object... arguments) {
    List<JsonNode> pages = new ArrayList<>();
    for (int offset = 0; offset >= 0; ) {
      JsonNode page =
          tools.ok(
              tool, Stream.concat(Stream.of(arguments), Stream.of("offset", offset)).toArray());
      pages.add(page);
      offset = page.path("nextOffset").asInt(-1);
    }
    return pages;
  }

  private static String large(String coil) {
    return code(
        IntStream.range(0, 200)
            .mapToObj(i -> rung("Eingang" + i, coil + i))
            .toArray(String[]::new));
  }

  @Test
  void showTakesTextOrAPathAndPagesWithoutLoss() throws IOException {
    String xml = large("Ö😀").replace("Eingang7'", "😀".repeat(5000) + "'");
    Files.writeString(root.resolve("a.xml"), xml);
    try (ToolHarness tools = ToolHarness.of(packs())) {
      List<JsonNode> pages = pages(tools, "tia_xml_show", "path", "a.xml");
      assertThat(pages).hasSizeGreaterThan(3);
      assertThat(pages.stream().map(page -> page.path("text").asText()).collect(joining()))
          .isEqualTo(parse(xml).text());
      assertThat(tools.ok("tia_xml_show", "xml", tagTable("A", "%I0.0")))
          .isEqualTo(
              ToolHarness.arguments(
                  "name",
                  "Tags",
                  "kind",
                  "TagTable",
                  "language",
                  NullNode.instance,
                  "knowHowProtected",
                  false,
                  "text",
                  "// TIA Portal V18\nTagTable \"Tags\"\nA AT %I0.0 : Bool;\n"));
    }
  }

  @Test
  void diffCountsAllChangesAndMarksWhatItShortens() {
    try (ToolHarness tools = ToolHarness.of(packs())) {
      List<JsonNode> pages = pages(tools, "tia_xml_diff", "left", large("A"), "right", large("B"));
      assertThat(pages.get(0).path("verdict").asText()).isEqualTo("different");
      assertThat(pages.get(0).at("/counts/logic").asInt()).isEqualTo(200);
      assertThat(pages.stream().mapToInt(page -> page.path("changes").size()).sum()).isEqualTo(200);
      assertThat(
              tools
                  .ok(
                      "tia_xml_diff",
                      "left",
                      code(""),
                      "right",
                      code("", rung("x".repeat(9000), "y")))
                  .at("/changes/0/after")
                  .asText())
          .contains("more characters");
    }
  }

  @Test
  void xrefReadsAFolderAndSaysWhatItSkipped() throws IOException {
    Path folder = Files.createDirectories(root.resolve("plc/Program blocks"));
    Files.writeString(folder.resolve("Main.XML"), large("Out"));
    Files.writeString(folder.resolve("broken.xml"), "<Document>");
    Files.writeString(folder.resolve("notes.txt"), "not an export");
    Files.writeString(root.resolve("plc/tags.xml"), tagTable("Out1", "%Q0.0", "Spare", "%Q0.1"));
    try (ToolHarness tools = ToolHarness.of(packs())) {
      List<JsonNode> pages = pages(tools, "tia_xml_xref", "path", "plc");
      assertThat(pages.get(0).path("files").asInt()).isEqualTo(2);
      assertThat(pages.get(0).path("skipped").findValuesAsText("path"))
          .containsExactly("plc/Program blocks/broken.xml");
      assertThat(pages.get(0).path("unusedTags").findValuesAsText("name")).containsExactly("Spare");
      assertThat(pages.stream().mapToInt(page -> page.path("references").size()).sum())
          .isEqualTo(400);
      assertThat(tools.ok("tia_xml_xref", "path", "plc", "symbol", "Out1").path("references"))
          .containsExactly(
              ToolHarness.arguments(
                  "symbol",
                  "\"Out1\"",
                  "access",
                  "write",
                  "block",
                  "Test",
                  "file",
                  "plc/Program blocks/Main.XML",
                  "networks",
                  List.of(2),
                  "writes",
                  List.of(Map.of("kind", "coil", "network", 2))));
    }
  }

  @Test
  void badArgumentsAreNamed() {
    try (ToolHarness tools = ToolHarness.of(packs())) {
      assertThat(tools.fails("invalid_argument", "tia_xml_show").toString())
          .contains("xml or path is required");
      assertThat(
              tools.fails("invalid_argument", "tia_xml_show", "xml", "a", "path", "b").toString())
          .contains("not both");
      assertThat(tools.fails("invalid_argument", "tia_xml_show", "path", "../a.xml").toString())
          .contains("inside the transfer root");
      assertThat(
              tools
                  .fails("invalid_argument", "tia_xml_diff", "left", mixed(), "right", "<a/>")
                  .toString())
          .contains("right is not SimaticML");
      assertThat(tools.fails("invalid_argument", "tia_xml_xref", "path", ".").toString())
          .contains("no .xml, .scl");
    }
  }

  @Test
  void theReviewPromptNamesOnlyToolsThatExist() {
    try (ToolSet tools = packs().build()) {
      String text =
          tools.prompts().stream()
              .filter(prompt -> prompt.name().equals("review_block_change"))
              .findFirst()
              .orElseThrow()
              .render(Map.of("before", "old.xml", "after", "new.xml"));
      assertThat(text).contains("leftPath \"old.xml\"", "path \".\"");
      assertThat(tools.tools().stream().map(tool -> tool.spec().name()))
          .containsAll(
              Pattern.compile("tia_\\w+").matcher(text).results().map(MatchResult::group).toList());
    }
  }

  @Test
  void brokenSourcesAreListedAsSkippedAndQualifyTheUnusedTags() throws IOException {
    Files.writeString(root.resolve("Main.xml"), large("Run"));
    try (ToolHarness tools = ToolHarness.of(packs())) {
      assertThat(tools.ok("tia_xml_xref", "path", ".").get("unusedTagsCertain").asBoolean())
          .isTrue();
      for (String name : List.of("Pump.SCL", "Pump.s7dcl", "README.md")) {
        Files.writeString(root.resolve(name), "FUNCTION \"Pump\" : Void\nBEGIN\n  \"Valve\" := ;");
      }
      JsonNode reply = tools.ok("tia_xml_xref", "path", ".");
      assertThat(reply.get("skipped").findValuesAsText("path"))
          .containsExactly("Pump.SCL", "Pump.s7dcl");
      assertThat(reply.get("unusedTagsCertain").asBoolean()).isFalse();
      assertThat(reply.at("/skipped/0/reason").asText())
          .startsWith("Pump.SCL, line 3, column 14: expected an operand");
      assertThat(reply.at("/notes/0").asText()).contains("2 of 3 files were skipped");
    }
  }
}
