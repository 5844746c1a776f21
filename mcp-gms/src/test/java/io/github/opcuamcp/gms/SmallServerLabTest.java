package io.github.opcuamcp.gms;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Base64;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** A controller's operation limits, and files that come three bytes at a time. */
class SmallServerLabTest extends LabFixture {
  @Override
  Lab start() throws IOException {
    var scenario = (ObjectNode) Json.parse(Files.readString(Lab.defaultScenario()));
    scenario
        .withObject("/server/capabilities/operationLimits")
        .put("maxNodesPerRead", 10)
        .put("maxNodesPerBrowse", 2)
        .put("maxNodesPerMethodCall", 2)
        .put("maxNodesPerTranslateBrowsePathsToNodeIds", 1)
        .put("maxMonitoredItemsPerCall", 4);
    scenario.withObject("/results").put("maxChunkBytes", 3).withObject("/files").put("1", 50);
    return Lab.start(Files.writeString(folder.resolve("scenario.json"), scenario.toString()), 0);
  }

  @AfterAll
  void stop() {
    lab.close();
  }

  @Test
  void sectionsAreWhole() {
    assertRows(
        ok("gms_read_system", "section", "Equipment", "brief", true),
        """
        /values/sensors/0/alignment Indexed
        /values/sensors/1/isQualifiedStatus NotQualified
        /values/sensors/1/life/0/value -4.25
        /values/sensors/1/life/0/engineeringUnits h
        /values/accessories/1/identification/manufacturer Lab Metrology
        /values/additionalSensors/2/reading/status UncertainLastUsableValue
        /warnings []
        """);
    assertRows(
        ok("gms_read_system", "section", "Production", "brief", true),
        """
        /values/jobs/0/parts/0/operator/reading Ada
        /values/jobs/0/parts/0/processParameter/reading ["Coolant","Feed"]
        /values/jobs/0/parts/1/quality NotYetMeasured
        /warnings []
        """);
  }

  @Test
  void allResultsAreAnalysedAndAllVariablesWatched() {
    results.assertFigures(
        ok("gms_analyze_results").at("/characteristics/1"),
        1,
        results.numbers().filter(n -> !results.isPartial(n)));
    assertThat(
            ok("gms_observe", "durationSeconds", 3, "maximumNotifications", 100)
                .findValuesAsText("nodeId"))
        .contains(
            lab.node("qualification"),
            lab.node("expiredQualification"),
            lab.node("uncertainStatus"));
  }

  @Test
  void aDownloadThatTimesOutLeavesNothingOpen() {
    JsonNode small = ok("gms_download_result", "resultId", results.id(1));
    assertThat(Base64.getDecoder().decode(small.get("contentBase64").asText()))
        .isEqualTo(results.file(1));
    assertThat(
            status(
                "timeout",
                "gms_download_result",
                "resultId",
                results.id(3),
                "maximumDownloadBytes",
                300_000,
                "maximumResponseBytes",
                500_000,
                "timeoutSeconds",
                1))
        .isEqualTo("BadTimeout");
  }
}
