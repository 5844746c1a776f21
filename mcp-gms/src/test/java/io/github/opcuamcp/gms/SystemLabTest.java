package io.github.opcuamcp.gms;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import io.github.opcuamcp.gms.internal.Gms;
import io.github.opcuamcp.testkit.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SystemLabTest extends LabFixture {
  private JsonNode section(String name) {
    JsonNode reply = ok("gms_read_system", "section", name, "maximumResponseBytes", 50_000);
    assertThat(reply.get("warnings")).isEmpty();
    assertRepeatedRequests(2, 15, "gms_read_system", "section", name);
    return reply;
  }

  @Test
  void theVendorSubtypeIsListedAndTheDecoyIsNot() {
    JsonNode reply = tools.ok("gms_list_systems");
    assertThat(reply.findValuesAsText("nodeId"))
        .containsExactlyInAnyOrder(lab.node("gms"), lab.node("vendorGms"));
    assertThat(reply.findValuesAsText("typeDefinitionId")).doesNotHaveDuplicates();
    assertThat(reply.get("warnings")).isEmpty();
    tools.fails("limit_exceeded", "gms_list_systems", "maximumResults", 1);
    assertThat(
            tools
                .fails("invalid_argument", "gms_read_system", "systemNodeId", lab.node("decoy"))
                .get("statusCode")
                .asText())
        .isEqualTo("BadTypeDefinitionInvalid");
  }

  @Test
  void system() {
    assertRows(
        section("System"),
        """
        /monitoring/operationMode/S 1
        /monitoring/operationMode/label Automatic
        /monitoring/feedOverride null
        /monitoring/activeProgramName/S Housing
        /monitoring/activeProgramState/S/Text Running
        /identification/manufacturer/V/Text Lab Metrology
        /identification/serialNumber/V CMM-0042
        /identification/subDeviceClass/V Bridge
        /identification/workspace/V {"UaTypeId":"nsu=http://opcfoundation.org/UA/GMS/;i=3007","Length":1000.0,"Width":700.0,"Height":600.0}
        /loading/loadStatus/V 2
        /loading/loadStatus/reading/label Filled
        /loading/isInLoadingPosition/present false
        /toolMonitoring/activeTool/V/0 nsu=urn:opcua-lab:plant;s=InspectionCell.Equipment.Tools.TouchProbe
        """);
  }

  @Test
  void equipment() {
    assertRows(
        section("Equipment"),
        """
        /sensors/0/kind Tool
        /sensors/0/inherited/identifier/S TP-1
        /sensors/0/inherited/controlIdentifierInterpretation/label NumberBased
        /sensors/0/native/class/V 3
        /sensors/0/native/capabilities/V [1,2]
        /sensors/0/native/alignment/reading/label Indexed
        /sensors/0/native/axes/V ["A","B"]
        /sensors/0/native/engineeringUnit/V/DisplayName/Text µm
        /sensors/0/life/0/dataType i=11
        /sensors/0/life/0/fields/value/S 36.5
        /sensors/0/life/0/fields/limitValue/S 0.0
        /sensors/0/life/0/fields/warningValue null
        /sensors/1/inherited/reasonForLocking/label ToolLife
        /sensors/1/native/isQualifiedStatus/reading/label NotQualified
        /sensors/1/life/0/fields/value/S -4.25
        /accessories/0/kind RotaryTable
        /accessories/0/fields/numberOfAxes/V 1
        /accessories/1/identification/serialNumber/V SR-3
        /accessories/1/fields/isAvailable/V true
        /additionalSensors/1/V 23.5
        /additionalSensors/2/fields/identifier/V H-1
        /additionalSensors/2/reading/DataValue/Status/Symbol UncertainLastUsableValue
        """);
  }

  @Test
  void calibration() {
    assertRows(
        section("Calibration"),
        """
        /present true
        /calibration/fields/calibrated/V true
        /calibration/fields/predictedTime/V 2025-01-14T09:30:00Z
        /calibration/fields/calibrationPreptime/present false
        /calibration/fields/calibrationCertificate/V ["urn:opcua-lab:certificate:2024-0115"]
        """);
  }

  @Test
  void production() {
    JsonNode reply = section("Production");
    assertRows(
        reply,
        """
        /partsProducedInLifetime/S 18250
        /completeGmsProductionFacetClaimed false
        /activeProgram/fields/jobIdentifier/S J-1
        /jobs/0/inherited/runsPlanned/S 10
        /jobs/0/inherited/runsPlannedIsValid/S true
        /jobs/0/native/measurementReason/reading/label AuditMeasurement
        /jobs/0/state/fields/currentStateNumber/S 1
        /jobs/0/programs/0/fields/name/S Housing
        /jobs/0/partSets/0/fields/partsPlannedPerRun/S 2
        /jobs/0/parts/0/inherited/quality/label Good
        /jobs/0/parts/0/state null
        /jobs/0/parts/0/operator/reading/DataValue/UaType 5
        /jobs/0/parts/0/operator/reading/label Ada
        /jobs/0/parts/0/operator/fields/catalogEntry/V K0008
        /jobs/0/parts/0/processParameter/V [1,4]
        /jobs/0/parts/0/processParameter/reading/labels ["Coolant","Feed"]
        /jobs/0/parts/1/inherited/irregularity/label NotYetDetermined
        /jobs/0/parts/1/operator null
        """);
    assertThat(reply.at("/jobs/0/partSets/0/partNodeIds/0").asText()).isEqualTo(lab.node("part"));
  }

  @Test
  void capabilitiesDifferByInstance() {
    JsonNode full = section("Capabilities");
    assertThat(
            full.propertyStream()
                .filter(flag -> flag.getValue().equals(BooleanNode.FALSE))
                .map(Map.Entry::getKey))
        .containsExactly("methodAuthorizationVerified", "completeGmsProductionFacetClaimed");
    assertRows(full, "/sensorCount 2\n/accessoryCount 2\n/additionalSensorCount 3\n/jobCount 1");
    assertRows(
        tools.ok(
            "gms_read_system", "systemNodeId", lab.node("vendorGms"), "section", "Capabilities"),
        "/resultManagement true\n/calibration false\n/resultFileTransfer false\n/sensorCount 0\n/resultMethods/GetResultById false");
    for (String section : List.of("System", "Equipment", "Calibration", "Production")) {
      assertThat(
              tools
                  .ok("gms_read_system", "systemNodeId", lab.node("vendorGms"), "section", section)
                  .get("warnings"))
          .isEmpty();
    }
  }

  @Test
  void theLabelsAreThoseOfTheOfficialNodeSets() throws IOException {
    String xml =
        Files.readString(Lab.data("nodesets/GMS/opc.ua.gms.nodeset2.xml"))
            + Files.readString(Lab.data("nodesets/MachineTool/Opc.Ua.MachineTool.NodeSet2.xml"))
            + Files.readString(
                Lab.data("nodesets/Machinery/Result/Opc.Ua.Machinery.Result.NodeSet2.xml"));
    Gms.MODEL
        .enumerations()
        .forEach(
            (name, labels) -> {
              int start = xml.indexOf("<Definition Name=\"1:" + name + "\"");
              Map<Integer, String> official =
                  Pattern.compile("Field Name=\"(\\w+)\" Value=\"(\\d+)\"")
                      .matcher(xml.substring(start, xml.indexOf("</Definition>", start)))
                      .results()
                      .collect(
                          Collectors.toMap(
                              field -> Integer.parseInt(field.group(2)), field -> field.group(1)));
              assertThat(official)
                  .as(name)
                  .isEqualTo(
                      IntStream.range(0, labels.size())
                          .boxed()
                          .collect(Collectors.toMap(i -> i, labels::get)));
            });
  }
}
