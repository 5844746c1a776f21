package io.github.opcuamcp.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.ToolHarness;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.swagger.v3.parser.core.models.ParseOptions;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenApiTest {
  @ParameterizedTest
  @CsvSource({
    "AllServices,28,false",
    "AllServices,28,true",
    "Sessionless,8,false",
    "Sessionless,8,true"
  })
  void swaggerParserReadsItWithNoMessage(
      String services, int routes, boolean schemas, @TempDir Path folder) {
    try (var tools = Kiln.tools(folder, new SchemaPack())) {
      JsonNode reply =
          tools.ok(
              "schema_generate_openapi",
              "options",
              Map.of(
                  "serviceSet",
                  services,
                  "includeSchemas",
                  schemas,
                  "serverUrl",
                  "https://plant.invalid/ua"));
      String text = reply.get("content").asText();
      var options = new ParseOptions();
      options.setValidateInternalRefs(true);
      var parsed = new OpenAPIV3Parser().readContents(text, null, options);
      assertThat(parsed.getMessages()).isEmpty();
      assertThat(parsed.getOpenAPI().getPaths())
          .hasSize(routes)
          .containsKeys("/read", "/translate");
      assertThat(parsed.getOpenAPI().getServers().get(0).getUrl())
          .isEqualTo("https://plant.invalid/ua");
      assertThat(reply.get("routeCount").asInt()).isEqualTo(routes);
      JsonNode document = Json.parse(text);
      assertThat(document.has("components")).isEqualTo(schemas);
      assertThat(document.findValuesAsText("$ref"))
          .allMatch(reference -> document.at(reference.substring(1)).isObject());
      if (schemas) {
        assertThat(document.at("/components/schemas/ReadRequest/properties").fieldNames())
            .toIterable()
            .containsExactly("RequestHeader", "MaxAge", "TimestampsToReturn", "NodesToRead");
        assertThat(document.at("/components/schemas/ReadResponse/properties/Results/items"))
            .isEqualTo(
                ToolHarness.json(
                    "{'allOf':[{'$ref':'#/components/schemas/DataValue'}],'nullable':true}"));
        assertThat(document.at("/components/schemas/TimestampsToReturn/x-enum-varnames/2").asText())
            .isEqualTo("Both");
      }
    }
  }
}
