package io.github.opcuamcp.gms;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.Lab;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Numeric ids, shifted namespaces, fifty sensors and corrections, and a thousand results. */
class OtherScenarioLabTest extends LabFixture {
  @Override
  Lab start() throws IOException {
    var scenario = (ObjectNode) Json.parse(Files.readString(Lab.defaultScenario()));
    scenario.put("nodeIds", "numeric");
    scenario.withArray("/namespaces/first").add("urn:first:a").add("urn:first:b");
    scenario
        .withObject("/server/capabilities/operationLimits")
        .put("maxNodesPerRead", 5000)
        .put("maxNodesPerBrowse", 1000);
    scenario.withObject("/results").put("count", 1000).put("partialEvery", 9);
    ObjectNode tools = scenario.withObject("/machines/InspectionCell/Equipment/Tools");
    ObjectNode corrections =
        scenario.withObject("/machines/InspectionCell/ResultManagement/CorrectionsFolder");
    for (int i = 2; i < 50; i++) {
      tools.set(
          "Probe" + i,
          Json.parse(tools.get("TouchProbe").toString().replaceAll("\"\\$role\":\"\\w+\",", "")));
      corrections.set("Offset" + i, corrections.get("BoreOffset"));
    }
    return Lab.start(Files.writeString(folder.resolve("scenario.json"), scenario.toString()), 0);
  }

  @AfterAll
  void stop() {
    lab.close();
  }

  @Test
  void fiftySensorsOrCorrectionsTakeOneRequestForEachLevel() {
    assertThat(
            ok("gms_read_system", "section", "Equipment", "maximumResponseBytes", 1_048_576)
                .get("sensors"))
        .hasSize(50);
    assertRepeatedRequests(
        7, 7, "gms_read_system", "section", "Equipment", "maximumResponseBytes", 1_048_576);
    assertThat(ok("gms_read_results", "operation", "Corrections").get("corrections")).hasSize(50);
    assertRepeatedRequests(6, 6, "gms_read_results", "operation", "Corrections");
  }

  @Test
  void aThousandResultsAreAnalysedInBatchesWithinASmallReply() {
    JsonNode reply = ok("gms_analyze_results", "maximumResponseBytes", 50_000);
    results.assertFigures(
        reply.at("/characteristics/1"), 1, results.numbers().filter(n -> !results.isPartial(n)));
    assertRepeatedRequests(25, 25, "gms_analyze_results");
  }

  @Test
  void fiftySensorsFitAChatClientInBrief() {
    assertThat(
            tools
                .fails(
                    "limit_exceeded",
                    "gms_read_system",
                    onCell("section", "Equipment", "maximumResponseBytes", 50_000))
                .get("hint")
                .asText())
        .contains("brief");
    assertThat(
            ok(
                    "gms_read_system",
                    "section",
                    "Equipment",
                    "brief",
                    true,
                    "maximumResponseBytes",
                    50_000)
                .findValuesAsText("isQualifiedStatus"))
        .hasSize(50)
        .containsOnlyOnce("NotQualified");
  }
}
