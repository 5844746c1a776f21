package io.github.opcuamcp.tia;

import static io.github.opcuamcp.tia.Workbench.PASSWORD;
import static io.github.opcuamcp.tia.Workbench.PLC;
import static io.github.opcuamcp.tia.Workbench.upload;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.demo.tia.BridgeSimulator;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The gates other than G1 and G3, the guards, and the side doors. */
class GatesTest {
  private static final String FEATURES = "Siemens.Engineering.HW.Features.";

  private final Path folder;
  private final Workbench bench;

  GatesTest(@TempDir Path folder) {
    this.folder = folder;
    bench = new Workbench(folder).withPlc();
  }

  @AfterEach
  void close() {
    bench.close();
  }

  private String cpuHandle() {
    String device = bench.ok("tia_obj_roots").at("/result/1/handle").asText();
    return bench
        .ok("tia_obj_items", "handle", device, "composition", "DeviceItems")
        .at("/result/0/handle")
        .asText();
  }

  private String service(String type) {
    String handle =
        bench
            .ok("tia_obj_service", "handle", cpuHandle(), "type", FEATURES + type)
            .get("handle")
            .asText();
    bench.bridge.forgetReceived();
    return handle;
  }

  @ParameterizedTest
  @CsvSource({
    "tia_online,go_online",
    "tia_accessible_devices,network_scan",
    "tia_mastersecret_reset,master_secret"
  })
  void contactNeedsBothTheFlagAndThePerson(String tool, String gate) {
    bench.stopsAt(gate, tool, "plc", PLC);
    bench.person = request -> false;
    bench.stopsAt(gate, tool, "plc", PLC, "confirm", true);
    assertThat(bench.bridge.received()).isEmpty();
    bench.person = request -> true;
    bench.ok(tool, "plc", PLC, "confirm", true);
    assertThat(bench.changesSent()).hasSize(1);
  }

  @Test
  void nothingIsAllowedByDefaultAndADryRunSaysSo() {
    try (var locked = new Workbench(folder, tia -> {}, core -> core.allow(Permission.TRUST))) {
      locked.fails("denied", "tia_compile", "plc", PLC);
      locked.fails("denied", "tia_export_block", "plc", PLC, "block", "Main");
      locked.fails("denied", "tia_online", "plc", PLC, "confirm", true);
      JsonNode plan = locked.ok("tia_tagtable_create", "plc", PLC, "name", "IO", "dryRun", true);
      assertThat(plan.get("permitted").asBoolean()).isFalse();
      assertThat(plan.get("plan"))
          .isEqualTo(
              ToolHarness.json(
                  "{'method':'POST','path':'/plcs/PLC_1/tagtables','body':{'name':'IO'}}"));
      assertThat(locked.bridge.received()).isEmpty();
      locked.ok("tia_start");
    }
  }

  @Test
  void anUploadTokenIsBoundToItsArgumentsAndProject() {
    String token = bench.stopsAt("station_upload", "tia_upload", upload()).get("planHash").asText();
    assertThat(bench.ok("tia_upload", upload("confirm", true)).get("reasonCode").asText())
        .isEqualTo("unknown");
    assertThat(
            bench
                .ok("tia_upload", upload("confirm", true, "planHash", token, "ip", "192.168.0.8"))
                .get("reasonCode")
                .asText())
        .isEqualTo("plan_mismatch");
    assertThat(
            bench
                .ok("tia_download", Workbench.download("approved", true, "planHash", token))
                .get("reasonCode")
                .asText())
        .isEqualTo("unknown");
    assertThat(bench.changesSent()).containsExactly("POST /stations/upload/plan");
    assertThat(
            bench
                .ok("tia_upload", upload("confirm", true, "planHash", token))
                .get("createdDevices"))
        .hasSize(1);
    assertThat(
            bench
                .ok("tia_upload", upload("confirm", true, "planHash", token))
                .get("reasonCode")
                .asText())
        .isEqualTo("consumed");

    String second = bench.ok("tia_upload", upload()).get("planHash").asText();
    bench.ok("tia_project_create", "directory", "C:\\Other", "name", "Other");
    assertThat(
            bench
                .ok("tia_upload", upload("confirm", true, "planHash", second))
                .get("reasonCode")
                .asText())
        .isEqualTo("plan_mismatch");
  }

  @Test
  void aLiteralOrUnknownSecretIsHandedOffAndNeverRepeated() {
    String protector = service("PlcMasterSecretConfigurator");
    List<JsonNode> handoffs =
        List.of(
            bench.stopsAt("upload_password", "tia_upload", upload("password", "hunter2")),
            bench.stopsAt(
                "umac_password", "tia_connect", "umacUser", "kim", "umacPassword", "hunter2"),
            bench.stopsAt(
                "master_secret", "tia_mastersecret_set", "plc", PLC, "password", "hunter2"),
            bench.stopsAt("master_secret", "tia_mastersecret_set", "plc", PLC, "secret", "hunter2"),
            bench.stopsAt(
                "protection_password",
                "tia_obj_invoke",
                "handle",
                protector,
                "name",
                "Protect",
                "args",
                List.of("hunter2")),
            bench.stopsAt(
                "protection_password",
                "tia_obj_invoke",
                "handle",
                protector,
                "name",
                "SetPassword",
                "args",
                List.of(1, "hunter2")),
            bench.stopsAt(
                "protection_password",
                "tia_obj_invoke",
                "handle",
                protector,
                "name",
                "SetAttribute",
                "args",
                List.of("Password", "hunter2")),
            bench.stopsAt(
                "protection_password",
                "tia_obj_set_attributes",
                "handle",
                protector,
                "attributes",
                Map.of("WebPassword", "hunter2")));
    assertThat(handoffs + " " + bench.audit).doesNotContain("hunter2");
    assertThat(bench.bridge.received()).isEmpty();
  }

  @Test
  void aNamedSecretGoesToTheBridgeAloneEvenIfThatEchoesIt() {
    bench.bridge.misbehave(
        "POST /plcs/PLC_1/online/mastersecret",
        BridgeSimulator.answer(
            400,
            "application/json",
            Json.write(Json.object().put("error", PASSWORD + " is too weak"))));
    JsonNode error =
        bench.fails("bad_request", "tia_mastersecret_set", "plc", PLC, "secret", "plc-master");
    assertThat(error.get("message").asText()).contains("[redacted] is too weak");
    JsonNode plan =
        bench.ok("tia_connect", "umacUser", "kim", "secret", "plc-master", "dryRun", true);
    assertThat(plan.at("/plan/body/umacPassword").asText()).isEqualTo("[redacted]");
    assertThat(error + " " + plan + bench.audit + bench.questions).doesNotContain("tr0ub4dor");
    bench.fails(
        "invalid_argument",
        "tia_obj_invoke",
        "handle",
        "h1",
        "name",
        "Create",
        "secret",
        "plc-master");
  }

  @Test
  void protectWithANamedSecretLetsANewCpuCompile() {
    bench.bridge.requireProtection();
    assertThat(bench.ok("tia_compile", "plc", PLC).get("nextHints").toString()).contains("recipes");
    bench.ok(
        "tia_obj_invoke",
        "handle",
        service("PlcMasterSecretConfigurator"),
        "name",
        "Protect",
        "secret",
        "plc-master");
    assertThat(Json.parse(Iterables.getLast(bench.bridge.received()).body()).at("/args/0").asText())
        .isEqualTo(PASSWORD);
    assertThat(bench.questions)
        .singleElement()
        .satisfies(question -> assertThat(question.change().effect()).isEqualTo(Effect.DEPLOY));
    assertThat(bench.audit + " " + bench.questions).doesNotContain("tr0ub4dor");
    assertThat(bench.ok("tia_compile", "plc", PLC).at("/verification/compiled").asText())
        .isEqualTo("clean");
  }

  @ParameterizedTest
  @CsvSource({
    "Download,tia_download",
    "dOWNLOAD,tia_download",
    "StationUpload,tia_upload",
    "GoOnline,tia_online",
    "GetAccessibleDevices,tia_accessible_devices",
    "SetPlcMasterSecret,tia_mastersecret_set",
    "ResetPlcMasterSecret,tia_mastersecret_reset",
    "Close,tia_project_close",
    "LoginToSafetyOfflineProgram,safety engineer"
  })
  void aGatedMethodIsRefusedAndItsToolNamed(String method, String instead) {
    assertThat(
            bench
                .fails("denied", "tia_obj_invoke", "handle", "h1", "name", method)
                .get("hint")
                .asText())
        .contains(instead);
    assertThat(bench.bridge.received()).isEmpty();
  }

  @Test
  void soIsAGatedObjectWhateverIsAskedOfIt() {
    String cpu = cpuHandle();
    String type = "Siemens.Engineering.Download.DownloadProvider";
    bench.fails("denied", "tia_obj_service", "handle", cpu, "type", type);
    String provider =
        bench
            .bridge
            .engineerDoes("POST", "/obj/" + cpu + "/service", "{\"type\":\"" + type + "\"}")
            .get("handle")
            .asText();
    assertThat(
            bench
                .fails("denied", "tia_obj_invoke", "handle", provider, "name", "Create")
                .toString())
        .contains("tia_download");
    bench.fails(
        "denied", "tia_obj_set_attributes", "handle", provider, "attributes", Map.of("Name", "x"));
    bench.fails(
        "denied",
        "tia_obj_set_attributes",
        "handle",
        cpu,
        "attributes",
        Map.of("Failsafe_FCapabilityActivated", false));
    bench.fails(
        "denied",
        "tia_obj_invoke",
        "handle",
        cpu,
        "name",
        "SetAttribute",
        "args",
        List.of("Failsafe_FCapabilityActivated", false));
    bench.fails(
        "denied",
        "tia_obj_create",
        "handle",
        cpu,
        "composition",
        "RuntimeGroups",
        "type",
        "Siemens.Engineering.Safety.RuntimeGroup");
    bench.fails(
        "denied",
        "tia_obj_create",
        "handle",
        cpu,
        "composition",
        "Blocks",
        "type",
        "FB",
        "parameters",
        Map.of("Language", "F_LAD"));
    bench.fails("invalid_argument", "tia_obj_invoke", "handle", cpu, "name", "Down\u200bload");
    assertThat(bench.changesSent()).isEmpty();
  }

  @Test
  void aMethodThatIsNotKnownToBeOfflineIsAPlantChange() {
    String project = bench.ok("tia_obj_roots").at("/result/0/handle").asText();
    bench.person = request -> false;
    bench.ok("tia_obj_invoke", "handle", project, "name", "Save");
    bench.stopsAt(
        "unknown_method",
        "tia_obj_invoke",
        "handle",
        project,
        "name",
        "ShowHwEditor",
        "args",
        List.of("Network"));
    assertThat(bench.changesSent()).hasSize(1);
    assertThat(bench.questions.get(0).change().effect()).isEqualTo(Effect.PLANT);
    assertThat(bench.questions.get(0).question())
        .contains("ShowHwEditor", "Network", "Siemens.Engineering.Project");
  }

  @Test
  void safetyLogicIsNeitherWrittenNorChanged() {
    bench.bridge.engineerDoes(
        "POST", "/plcs/PLC_1/blocks/fb", "{\"name\":\"EStop\",\"language\":\"F_FBD\"}");
    String block =
        bench
            .ok("tia_obj_items", "handle", service("SoftwareContainer"), "composition", "Blocks")
            .at("/result/1/handle")
            .asText();
    String xml =
        "\uFEFF<Document><SW.Blocks.FB><AttributeList><Name>%s</Name><ProgrammingLanguage>%s</ProgrammingLanguage></AttributeList></SW.Blocks.FB></Document>";
    bench.stopsAt(
        "safety_signoff", "tia_fb_create", "plc", PLC, "name", "Door", "language", "f_lad");
    bench.stopsAt(
        "safety_signoff", "tia_import_xml", "plc", PLC, "xml", xml.formatted("Door", "&#70;_LAD"));
    bench.stopsAt(
        "safety_signoff",
        "tia_import_xml",
        "plc",
        PLC,
        "xml",
        xml.formatted("estop", "LAD"),
        "override",
        true);
    bench.stopsAt("safety_signoff", "tia_import_xml", "plc", PLC, "path", "C:\\x.xml");
    bench.stopsAt(
        "safety_signoff",
        "tia_source_put",
        "plc",
        PLC,
        "name",
        "a.scl",
        "code",
        Workbench.fb("EStop", ";"));
    bench.stopsAt("safety_signoff", "tia_block_delete", "plc", PLC, "block", "ESTOP");
    bench.stopsAt(
        "safety_signoff",
        "tia_block_set_attribute",
        "plc",
        PLC,
        "block",
        "EStop",
        "name",
        "HeaderAuthor",
        "value",
        "x");
    bench.stopsAt(
        "safety_signoff",
        "tia_instancedb_create",
        "plc",
        PLC,
        "name",
        "EStop_DB",
        "instanceOfName",
        "EStop");
    bench.fails("denied", "tia_obj_invoke", "handle", block, "name", "Delete");
    assertThat(bench.changesSent()).isEmpty();
    assertThat(bench.outcomes()).containsOnly("failed");
    bench.putFb("Standard", "#On := TRUE;");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "// the stop function\nFUNCTION_BLOCK \"EStop\"",
        "FUNCTION_BLOCK (* new *) \"EStop\"",
        "function_block // it's new\r\n EStop",
        "(* \" *) FUNCTION_BLOCK (/* a */) {b := 'c'} \"estop\"",
        "FUNCTION_BLOCK Tür"
      })
  void noCommentOrSpellingHidesAFailSafeBlockInSource(String head) {
    for (String name : List.of("EStop", "Tür")) {
      bench.bridge.engineerDoes(
          "POST", "/plcs/PLC_1/blocks/fb", "{\"name\":\"" + name + "\",\"language\":\"F_FBD\"}");
    }
    bench.stopsAt(
        "safety_signoff",
        "tia_source_put",
        "plc",
        PLC,
        "name",
        "a.scl",
        "code",
        head + "\nBEGIN\nEND_FUNCTION_BLOCK");
    assertThat(bench.changesSent()).isEmpty();
  }

  private Runnable answering(String request, String json) {
    return bench.bridge.misbehave(
        request,
        BridgeSimulator.answer(200, "application/json", Json.write(ToolHarness.json(json))));
  }

  @Test
  void aBlockListOfAnotherShapeDoesNotPassForOneWithoutSafety() {
    Runnable undo =
        answering(
            "GET /plcs/PLC_1/blocks",
            "[{'name':'Folder','blocks':[{'name':'EStop','programmingLanguage':'F_LAD'}]}]");
    bench.stopsAt("safety_signoff", "tia_block_delete", "plc", PLC, "block", "EStop");
    bench.stopsAt("safety_signoff", "tia_types_import", "plc", PLC, "path", "C:\\x.xml");
    undo.run();
    answering("GET /plcs/PLC_1/blocks", "{'count':3}");
    bench.fails("unexpected_content", "tia_block_delete", "plc", PLC, "block", "EStop");
    assertThat(bench.changesSent()).isEmpty();
  }

  @Test
  void aStationIsDeletedFromASafetyProjectOnlyWithAPersonsYes() {
    String station = bench.ok("tia_obj_roots").at("/result/1/handle").asText();
    answering("POST /obj/" + station + "/invoke", "{}");
    bench.person = request -> false;
    bench.ok("tia_obj_invoke", "handle", station, "name", "Delete");
    bench.bridge.engineerDoes(
        "POST", "/plcs/PLC_1/blocks/fb", "{\"name\":\"EStop\",\"language\":\"F_FBD\"}");
    bench.stopsAt("safety_signoff", "tia_obj_invoke", "handle", station, "name", "Delete");
    assertThat(bench.changesSent()).hasSize(1);
  }

  @Test
  void whatTheBridgeSaysAnObjectIsDecidesItsGate() {
    answering("GET /obj/a/info", "{'methods':['Delete']}");
    answering("GET /obj/b", "{'type':'PlcStruct','attributes':{'IsFailsafeCompliant':true}}");
    answering("GET /obj/c/info", "{'type':'Siemens.Engineering.Umac.ProjectUserComposition'}");
    bench.person = request -> false;
    bench.stopsAt("unknown_method", "tia_obj_invoke", "handle", "a", "name", "Delete");
    bench.fails("denied", "tia_obj_invoke", "handle", "b", "name", "Delete");
    bench.stopsAt(
        "protection_password",
        "tia_obj_invoke",
        "handle",
        "c",
        "name",
        "Create",
        "args",
        List.of("kim", "hunter2"));
    assertThat(bench.changesSent()).isEmpty();
    assertThat(bench.audit.toString()).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'state':'open'} | []",
        "{'hasProject':false} | {'portals':[{'projectPath':'C:/A/A.ap21'}]}",
        "{'hasProject':false} | [{'project':{'path':'C:/A/A.ap21'}}]"
      })
  void aDesktopOfAnotherShapeDoesNotPassForOneWithoutAProject(String status, String instances) {
    answering("GET /status", status);
    answering("GET /instances", instances);
    bench.person = request -> false;
    bench.stopsAt("close_project", "tia_connect", "projectPath", "C:/B/B.ap21");
    assertThat(bench.changesSent()).isEmpty();
  }

  @Test
  void anS7ConnectionNeedsTwoCleanCpusAndAFailureIsDiagnosed() {
    Object[] partners = {"localDevice", "Station", "partnerDevice", "Second"};
    bench.fails("precondition_failed", "tia_connection_create", partners);
    bench.ok("tia_device_create", "typeIdentifier", Workbench.CPU, "deviceName", "Second");
    bench.putFb("Broken", "IF #On THEN");
    assertThat(
            bench
                .fails("precondition_failed", "tia_connection_create", partners)
                .get("message")
                .asText())
        .contains(PLC);
    assertThat(bench.changesSent()).doesNotContain("POST /connections");
    bench.ok("tia_block_delete", "plc", PLC, "block", "Broken");
    assertThat(
            bench
                .fails("openness", "tia_connection_create", partners)
                .at("/details/diagnostics/withoutSubnet"))
        .hasSize(2);
  }

  @Test
  void theGuardsRefuseBeforeAnythingIsSent() {
    bench.fails(
        "invalid_argument",
        "tia_device_create",
        "typeIdentifier",
        "OrderNumber:6ES7 511-1AK02-0AB0:V2.9",
        "deviceName",
        "A",
        "dryRun",
        true);
    bench.fails(
        "invalid_argument", "tia_subnet_create", "typeIdentifier", "Ethernet", "name", "Net");
    bench.fails(
        "invalid_argument",
        "tia_network_connect",
        "device",
        "A",
        "subnet",
        "Net",
        "ip",
        "192.168.0.010");
    bench.fails("invalid_argument", "tia_project_archive", "directory", "D:\\", "name", "Line.zip");
    bench.fails(
        "invalid_argument",
        "tia_source_put",
        "plc",
        PLC,
        "name",
        "a",
        "code",
        "<?xml version=\"1.0\"?><Document/>");
    for (String xml :
        List.of(
            "FUNCTION_BLOCK A",
            "<html/>",
            "<Document><a>",
            "<!DOCTYPE Document [<!ENTITY a 'b'>]><Document/>")) {
      bench.fails("invalid_argument", "tia_import_xml", "plc", PLC, "xml", xml);
    }
    bench.fails("invalid_argument", "tia_types_import", "plc", PLC);
    assertThat(bench.bridge.received()).isEmpty();
  }
}
