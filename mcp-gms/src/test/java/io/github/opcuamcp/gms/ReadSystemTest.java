package io.github.opcuamcp.gms;

import static io.github.opcuamcp.gms.FakeMachine.SYSTEM;
import static io.github.opcuamcp.testkit.ToolHarness.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ushort;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UShort;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseResult;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadSystemTest {
  private final FakeMachine machine = new FakeMachine();
  private final NodeId cell = machine.cell;
  @TempDir Path state;
  private ToolHarness tools;

  @BeforeEach
  void connect() {
    tools = limitedTo(GmsOptions.DEFAULT);
  }

  @AfterEach
  void disconnect() {
    tools.close();
  }

  private ToolHarness limitedTo(GmsOptions options) {
    return ToolHarness.of(
        machine.builder(CoreSettings.builder().stateDir(state)).replace(GmsOptions.class, options));
  }

  private JsonNode section(String name) {
    return tools.ok(
        "gms_read_system",
        "systemNodeId",
        SYSTEM,
        "section",
        name,
        "maximumResponseBytes",
        1_048_576);
  }

  private JsonNode results(String operation) {
    return tools.ok("gms_read_results", "systemNodeId", SYSTEM, "operation", operation);
  }

  private static void assertStatus(JsonNode error, String status) {
    assertThat(error.path("statusCode").asText()).isEqualTo(status);
  }

  private NodeId sensor(NodeId parent, String path) {
    NodeId sensor = machine.object(parent, path, "G1007");
    machine.variable(
        machine.variable(sensor, "G:Class", uint(1)),
        "0:EnumStrings",
        new LocalizedText[] {LocalizedText.english("Other"), LocalizedText.english("Touch")});
    machine.variable(machine.variable(sensor, "T:Locked", false), "T:ReasonForLocking", 0);
    machine.variable(
        machine.variable(sensor, "T:ToolLife/G:Qualified", "T61", 4.0), "T:IsCountingUp", false);
    return sensor;
  }

  private void populate(int first, int last) {
    for (int i = first; i <= last; i++) {
      sensor(cell, "T:Equipment/T:Tools/S" + i);
      machine.variable(
          machine.variable(
              machine.object(cell, "G:ResultManagement/G:CorrectionsFolder/C" + i, "G1005"),
              "G:CorrectionValueRelative",
              0.0),
          "0:EngineeringUnits",
          "mm");
      NodeId job = machine.object(cell, "T:Production/T:ProductionPlan/J", "G1016");
      NodeId part =
          machine.object(
              machine.object(job, "T:PartSets/Set", "T34"), "T:PartsPerRun/P" + i, "G1017");
      machine.variable(
          machine.variable(part, "T:State/0:CurrentState", LocalizedText.english("Running")),
          "0:Id",
          FakeMachine.id("T138"));
      Stream.of("T:PartSets", "T:ProductionPrograms")
          .forEach(list -> machine.variable(job, list + "/0:NodeVersion", "1"));
      machine.variable(job, "T:PartSets/Set/T:PartsPerRun/0:NodeVersion", "1");
      machine.variable(cell, "T:Production/T:ProductionPlan/0:NodeVersion", "1");
    }
  }

  private List<Integer> repeatedRequests() {
    return Stream.<Runnable>concat(
            Stream.of("System", "Equipment", "Calibration", "Production", "Capabilities")
                .map(name -> () -> section(name)),
            Stream.of(() -> results("Corrections")))
        .map(
            call -> {
              call.run();
              return machine.requestsOf(call);
            })
        .toList();
  }

  @Test
  void fiftyOfEverythingTakeNoMoreRequestsThanTwo() {
    populate(1, 2);
    List<Integer> few = repeatedRequests();
    populate(3, 50);
    assertThat(repeatedRequests()).isEqualTo(few).allMatch(count -> count <= 15);
    assertThat(section("Equipment").get("sensors")).hasSize(50);
    assertThat(section("Production").at("/jobs/0/parts")).hasSize(50);
    assertThat(results("Corrections").get("corrections")).hasSize(50);
  }

  @Test
  void absentBadAndZeroAreThreeThings() {
    machine.variable(
        cell,
        "T:Monitoring/T:MachineTool/T:OperationMode",
        new DataValue(
            new Variant(0), new StatusCode(StatusCodes.Bad_WaitingForInitialData), null, null));
    machine.variable(cell, "T:Monitoring/T:MachineTool/T:FeedOverride", 0.0);
    JsonNode monitoring = section("System").get("monitoring");
    assertThat(monitoring.at("/operationMode/DataValue/Status/Symbol").asText())
        .isEqualTo("BadWaitingForInitialData");
    assertThat(monitoring.get("operationMode").has("label")).isFalse();
    assertThat(monitoring.get("feedOverride"))
        .isEqualTo(json("{'DataValue':{'UaType':11,'Value':0.0}}"));
    assertThat(monitoring.get("isWarmUp").isNull()).isTrue();
    assertThat(section("System").at("/identification/workspace"))
        .isEqualTo(json("{'nodeId':null,'present':false,'reading':null}"));

    machine.variable(
        cell, "T:Production/T:ActiveProgram/T:Name", DataValue.valueOnly(Variant.NULL_VALUE));
    machine.variable(
        cell,
        "T:Production/T:ActiveProgram/T:State/0:CurrentState",
        new DataValue(
            new Variant(LocalizedText.english("Running")),
            new StatusCode(StatusCodes.Uncertain_LastUsableValue),
            null,
            null));
    assertThat(
            tools
                .ok("gms_read_system", "systemNodeId", SYSTEM, "brief", true)
                .at("/values/monitoring"))
        .isEqualTo(
            json(
                """
            {'operationMode':{'value':null,'status':'BadWaitingForInitialData'},
             'feedOverride':0.0,
             'activeProgramName':{'value':null,'status':'Good'},
             'activeProgramState':{'value':'Running','status':'UncertainLastUsableValue'}}"""));
  }

  @Test
  void nativeValuesComeThroughUnchangedWithTheirLabels() {
    NodeId sensor = sensor(cell, "T:Equipment/T:Tools/Probe");
    machine.variable(
        sensor,
        "T:ToolLife/G:Qualified",
        new DataValue(
            new Variant(-0.25),
            new StatusCode(StatusCodes.Uncertain_SensorNotAccurate),
            new DateTime(Instant.parse("2024-01-02T03:04:05Z")),
            null));
    machine.variable(sensor, "G:Resolution", 0.1f);
    machine.variable(sensor, "G:IsQualifiedStatus", 2);
    machine.variable(sensor, "G:Alignment", 9);
    machine.variable(
        machine.variable(sensor, "G:Capabilities", new UShort[] {ushort(0), ushort(5)}),
        "0:EnumStrings",
        new LocalizedText[] {LocalizedText.english("Scan")});
    JsonNode read = section("Equipment").at("/sensors/0");
    assertThat(read.at("/life/0/fields/value/DataValue"))
        .isEqualTo(
            json(
                "{'UaType':11,'Value':-0.25,'Status':{'Code':1083375616,'Symbol':'UncertainSensorNotAccurate'},'SourceTimestamp':'2024-01-02T03:04:05Z'}"));
    assertThat(read.at("/native/resolution/reading"))
        .isEqualTo(json("{'DataValue':{'UaType':10,'Value':0.1}}"));
    assertThat(read.at("/native/capabilities/reading"))
        .isEqualTo(json("{'DataValue':{'UaType':5,'Value':[0,5]},'labels':['Scan',null]}"));
    assertThat(read.at("/native/isQualifiedStatus/reading"))
        .isEqualTo(json("{'DataValue':{'UaType':6,'Value':2},'label':'NotQualified'}"));
    assertThat(read.at("/native/alignment/reading").has("label")).isFalse();
    assertThat(read.at("/native/class/reading/label").asText()).isEqualTo("Touch");
  }

  @Test
  void aSloppyMachineGivesWhatItHasWithWarnings() {
    machine.variable(machine.object(cell, "T:Equipment/T:Tools/Drill", "T50"), "T:Name", "Drill 5");
    sensor(machine.object(cell, "T:Equipment/T:Tools/Head", "G1012"), "Camera");
    machine.object(cell, "T:Equipment/T:Tools/Manual", "058");
    machine.object(
        machine.object(
            machine.object(cell, "T:Production/T:ProductionPlan/Old", "T29"),
            "T:PartSets/Set",
            "T34"),
        "T:PartsPerRun/Blank",
        "T56");

    JsonNode equipment = section("Equipment");
    assertThat(equipment.get("sensors").valueStream().map(sensor -> sensor.get("kind").asText()))
        .containsExactly("Tool", "MultiTool");
    assertThat(equipment.at("/sensors/0/inherited/name/DataValue/Value").asText())
        .isEqualTo("Drill 5");
    assertThat(equipment.at("/sensors/1/sensors/0/browseName").asText()).isEqualTo("1:Camera");
    assertThat(equipment.get("warnings").toString())
        .contains(
            "Equipment/Tools/Drill is a plain MachineTool tool",
            "Head/Camera lacks its mandatory ControlIdentifier1");
    JsonNode production = section("Production");
    assertThat(production.at("/jobs/0/parts/0/state").isNull()).isTrue();
    assertThat(production.get("warnings").toString())
        .contains(
            "plain MachineTool job", "plain MachineTool part", "Old lacks its mandatory State")
        .doesNotContain("Blank lacks its mandatory State");
    assertThat(section("System").get("warnings").toString())
        .contains("lacks its mandatory Identification")
        .doesNotContain("Manufacturer");
    assertThat(section("Capabilities").get("sensorCount").asInt()).isEqualTo(2);
  }

  @Test
  void aNameInAnotherNamespaceIsAnotherChild() {
    machine.variable(cell, "D:Identification/SerialNumber", "the vendor's own");
    assertThat(section("System").at("/identification/serialNumber/present").asBoolean()).isFalse();
  }

  @Test
  void calibrationIsFoundByTypeAndMustBeUnique() {
    assertThat(section("Calibration").get("present").asBoolean()).isFalse();
    machine.object(cell, "T:Notification/T:Prognoses/G:Calibration", "T3");
    machine.variable(
        machine.object(cell, "T:Notification/T:Prognoses/Yearly", "G1019"), "G:Calibrated", false);
    assertThat(section("Calibration").at("/calibration/fields/calibrated/reading/DataValue/Value"))
        .isEqualTo(BooleanNode.FALSE);
    machine.object(cell, "T:Notification/T:Prognoses/Again", "G1019");
    assertStatus(
        tools.fails("service", "gms_read_system", "systemNodeId", SYSTEM, "section", "Calibration"),
        "BadBrowseNameDuplicated");
  }

  @Test
  void aListThatChangesDuringTheReadFails() {
    sensor(cell, "T:Equipment/T:Tools/Probe");
    machine.variable(cell, "T:Equipment/T:Tools/0:NodeVersion", "first");
    machine.server.on(
        ReadRequest.class,
        request -> {
          machine.variable(
              cell,
              "T:Equipment/T:Tools/0:NodeVersion",
              request.getRequestHeader().getRequestHandle().toString());
          return machine.server.nodes().read(request);
        });
    assertStatus(
        tools.fails("service", "gms_read_system", "systemNodeId", SYSTEM, "section", "Equipment"),
        "BadInvalidState");
  }

  @Test
  void aFolderThatCannotBeBrowsedIsNotAnEmptyOne() {
    NodeId folder = machine.object(cell, "T:Equipment/T:Tools", "058");
    machine.server.on(
        BrowseRequest.class,
        request ->
            request.getNodesToBrowse()[0].getNodeId().equals(folder)
                ? new BrowseResponse(
                    FakeServer.good(),
                    new BrowseResult[] {
                      new BrowseResult(
                          new StatusCode(StatusCodes.Bad_UserAccessDenied),
                          ByteString.NULL_VALUE,
                          null)
                    },
                    null)
                : machine.server.nodes().browse(request));
    assertStatus(
        tools.fails("service", "gms_read_system", "systemNodeId", SYSTEM, "section", "Equipment"),
        "BadUserAccessDenied");
  }

  @Test
  void theLowerOfTheHostsLimitAndTheCallsWins() {
    populate(1, 2);
    machine.server.nodes().page(1, 2);
    tools.ok(
        "gms_read_system", "systemNodeId", SYSTEM, "section", "Equipment", "maximumElements", 2);
    assertStatus(
        tools.fails(
            "limit_exceeded",
            "gms_read_system",
            "systemNodeId",
            SYSTEM,
            "section",
            "Equipment",
            "maximumElements",
            1),
        "BadEncodingLimitsExceeded");
    assertStatus(
        tools.fails(
            "limit_exceeded",
            "gms_read_system",
            "systemNodeId",
            SYSTEM,
            "section",
            "Equipment",
            "maximumResponseBytes",
            1024),
        "BadEncodingLimitsExceeded");
    for (GmsOptions tight :
        List.of(
            GmsOptions.DEFAULT.withMaximumElements(1),
            GmsOptions.DEFAULT.withMaximumReferences(5),
            GmsOptions.DEFAULT.withMaximumSampleBytes(10))) {
      try (ToolHarness limited = limitedTo(tight)) {
        assertStatus(
            limited.fails(
                "limit_exceeded",
                "gms_read_system",
                "systemNodeId",
                SYSTEM,
                "section",
                "Equipment",
                "maximumElements",
                100),
            "BadEncodingLimitsExceeded");
      }
    }
    assertThat(machine.server.nodes().openContinuationPoints()).isZero();
  }

  @Test
  void anEmptyFolderIsNotAMissingOne() {
    assertStatus(
        tools.fails(
            "capability_not_supported",
            "gms_read_results",
            "systemNodeId",
            SYSTEM,
            "operation",
            "Published"),
        "BadNotSupported");
    machine.object(cell, "R:ResultManagement", "G1008");
    assertThat(results("Published"))
        .isEqualTo(json("{'present':false,'results':null,'warnings':[]}"));
    NodeId folder = machine.object(cell, "R:ResultManagement/R:Results", "061");
    assertThat(results("Published")).isEqualTo(json("{'present':true,'results':[],'warnings':[]}"));
    machine.variable(
        machine.variable(folder, "Last", FakeMachine.result("R-1", Map.of())),
        "G:UsedTools",
        Collections.nCopies(101, "T").toArray(String[]::new));
    tools.fails(
        "limit_exceeded", "gms_read_results", "systemNodeId", SYSTEM, "operation", "Published");
  }

  @Test
  void discoveryFindsNestedSystemsAndDoesNotCountOthers() {
    machine
        .server
        .nodes()
        .reference(FakeMachine.id("G1002"), NodeIds.HasSubtype, FakeMachine.id("-7"));
    IntStream.range(0, 150).forEach(i -> machine.object(machine.machines, "Lathe" + i, "T13"));
    NodeId nested = machine.object(machine.machines, "Line/M:Components/Gauge", "-7");
    machine.server.nodes().reference(nested, NodeIds.Organizes, machine.machines);
    machine.server.nodes().reference(FakeMachine.id("D5001"), NodeIds.Organizes, cell);
    JsonNode reply = tools.ok("gms_list_systems", "maximumResults", 2);
    assertThat(reply.findValuesAsText("nodeId"))
        .containsExactly(SYSTEM, "ns=1;s=Line.Components.Gauge");
    assertThat(reply.at("/systems/1/typeDefinitionId").asText()).isEqualTo("ns=1;i=7");
    assertThat(reply.get("warnings")).isEmpty();
    try (ToolHarness limited = limitedTo(GmsOptions.DEFAULT.withMaximumReferences(200))) {
      assertThat(limited.ok("gms_list_systems").at("/warnings/0").asText())
          .contains("nested systems stopped");
    }
  }

  @Test
  void aServerWithoutTheModelIsNotAsked() {
    machine.server.namespaces(FakeServer.NAMESPACE);
    assertThat(tools.ok("gms_list_systems"))
        .isEqualTo(json("{'modelPresent':false,'systems':[],'warnings':[]}"));
    assertThat(machine.requestsOf(() -> tools.ok("gms_list_systems"))).isZero();
    assertStatus(
        tools.fails("capability_not_supported", "gms_read_system", "systemNodeId", SYSTEM),
        "BadNotSupported");
  }

  @Test
  void anUnknownSessionIsAnInvalidState() {
    assertStatus(
        tools.fails("invalid_argument", "gms_list_systems", "sessionName", "other"),
        "BadInvalidState");
  }

  @Test
  void anotherKindOfNodeIsNoSystem() {
    assertStatus(
        tools.fails("invalid_argument", "gms_read_system", "systemNodeId", "i=85"),
        "BadTypeDefinitionInvalid");
    assertStatus(
        tools.fails("service", "gms_read_system", "systemNodeId", "ns=1;s=Nothing"),
        "BadNodeIdUnknown");
  }
}
