package io.github.opcuamcp.host;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.HostProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The schema pack through the packaged jar. */
class SchemaIT {
  private static final String NODE_SET =
      """
      <UANodeSet xmlns="http://opcfoundation.org/UA/2011/03/UANodeSet.xsd">
        <NamespaceUris><Uri>%1$s</Uri><Uri>%2$s</Uri></NamespaceUris>
        <Models><Model ModelUri="%1$s"><RequiredModel ModelUri="%2$s"/></Model></Models>
        <UADataType NodeId="ns=1;i=1" BrowseName="1:%3$s">
          <References><Reference ReferenceType="i=45" IsForward="false">%4$s</Reference></References>
          <Definition Name="1:%3$s"><Field Name="%3$sCount" DataType="i=5"/></Definition>
        </UADataType>
      </UANodeSet>
      """;

  @TempDir Path folder;

  private String save(String name, String xml) throws IOException {
    return Files.writeString(folder.resolve(name), xml).toString();
  }

  private String derived() throws IOException {
    return save("crate.xml", NODE_SET.formatted("urn:crate", "urn:box", "Crate", "ns=2;i=1"));
  }

  @Test
  void nodeSetsGiveSchemasWithNoServerAndASessionGivesThePlants() throws IOException {
    String base =
        save(
            "box.xml",
            NODE_SET.formatted("urn:box", "http://opcfoundation.org/UA/", "Box", "i=22"));
    String root = folder.toRealPath().toString();
    try (var plant = DemoPlant.start();
        var host =
            HostProcess.serve(
                folder.resolve("state"),
                "--nodeset",
                derived(),
                "--nodeset",
                base,
                "--transfer-root",
                root,
                "--max-reply-bytes",
                "50000")) {
      JsonNode schema =
          Json.parse(
              host.ok("schema_generate", "typeId", "nsu=urn:crate;i=1").get("content").asText());
      assertThat(schema.at("/$defs/Crate/properties").fieldNames())
          .toIterable()
          .containsExactly("BoxCount", "CrateCount");
      assertThat(
              host.ok(
                      "schema_validate",
                      "typeId",
                      "nsu=urn:crate;i=1",
                      "value",
                      "{\"BoxCount\":-1}")
                  .at("/errors/0/path")
                  .asText())
          .isEqualTo("$.BoxCount");
      host.ok(
          "schema_generate_openapi",
          "outputPath",
          "api.json",
          "options",
          Map.of("includeSchemas", true));
      assertThat(folder.resolve("api.json")).content().contains("ReadValueId");

      host.ok("Connect", "endpointUrl", plant.url(), "securityMode", "None");
      JsonNode recipe =
          host.ok(
              "schema_generate",
              "typeId",
              DemoPlant.node("Types.Recipe"),
              "options",
              Map.of("source", "Session", "format", "Bsd"));
      assertThat(recipe.get("content").asText())
          .contains("NoteSpecified", "tns:RecipeStep", "Nitrogen");
    }
  }

  @Test
  void aBadNodeSetStopsStartUpAndSaysWhy() throws IOException {
    String state = folder.resolve("state").toString();
    HostProcess.Exit missing =
        HostProcess.run("tools", "--state-dir", state, "--nodeset", derived());
    assertThat(missing.code()).isEqualTo(2);
    assertThat(missing.err())
        .contains("crate.xml requires the model urn:box")
        .doesNotContain("\tat ");
    HostProcess.Exit cut =
        HostProcess.run(
            "tools",
            "--state-dir",
            state,
            "--nodeset",
            save("cut.xml", "<UANodeSet>\n<Models>\n<Mod"));
    assertThat(cut.code()).isEqualTo(2);
    assertThat(cut.err()).contains("cut.xml, line 3");
  }
}
