package io.github.opcuamcp.tia;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.demo.tia.BridgeSimulator.Received;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls every tool against the simulator, and checks what arrives there. */
class WireTest {
  private static final String CONNECTION =
      "'connectionMode':'PN/IE','pcInterfaceName':'Simulated adapter'";
  private static final String TARGET = CONNECTION + ",'targetInterfaceName':'1 X1'";
  private static final String CPU = "'typeIdentifier':'" + Workbench.CPU + "'";
  private static final String BLOCK =
      "<Document><SW.Blocks.FC><AttributeList><Name>Scale</Name><ProgrammingLanguage>LAD</ProgrammingLanguage></AttributeList></SW.Blocks.FC></Document>";
  private static final String TYPE =
      "<Document><SW.Types.PlcStruct><AttributeList><Name>Valve</Name></AttributeList></SW.Types.PlcStruct></Document>";

  private final Set<String> called = new HashSet<>();
  private final Path folder;
  private final Workbench bench;

  WireTest(@TempDir Path folder) {
    this.folder = folder;
    bench = new Workbench(folder);
  }

  @AfterEach
  void close() {
    bench.close();
  }

  @Test
  void everyToolSendsTheMethodPathAndBodyOfTheContract() {
    lifecycle();
    hardware();
    tags();
    blocks();
    objects();
    deployment();
    sends("tia_project_close", "", "POST /project/close", "");
    sends(
        "tia_connect",
        "'projectPath':'D:/Copy/Line.ap21','withUserInterface':true,'resumeToken':'old'"
            .replace("/", "\\\\"),
        "POST /connect",
        "'projectPath':'D:\\\\Copy\\\\Line.ap21','withUserInterface':true");
    sends("tia_disconnect", "", "POST /disconnect", "");

    bench.bridge.forgetReceived();
    Set<String> local =
        Set.of(
            "tia_guide",
            "tia_job_status",
            "tia_spec_validate",
            "tia_spec_plan",
            "tia_xml_show",
            "tia_xml_diff",
            "tia_xml_xref",
            "tia_program_outline",
            "tia_explain");
    local.forEach(tool -> bench.tools.call(tool, Json.object()));
    assertThat(bench.bridge.received()).isEmpty();
    called.addAll(local);
    assertThat(called)
        .containsExactlyInAnyOrderElementsOf(
            bench.tools.tools().tools().stream().map(tool -> tool.spec().name()).toList());
  }

  private void lifecycle() {
    call("tia_ping", "");
    assertThat(bench.bridge.received())
        .containsExactly(new Received("GET", "/health", ""), new Received("GET", "/readiness", ""));
    reads("tia_readiness", "", "/readiness");
    sends("tia_start", "'headless':true", "POST /tia/start", "'headless':true");
    sends("tia_show_ui", "", "POST /tia/show-ui", "");
    sends(
        "tia_project_create",
        "'directory':'C:/Work','name':'Line'",
        "POST /project/create",
        "'directory':'C:/Work','name':'Line'");
    sends("tia_project_save", "", "POST /project/save", "");
    sends(
        "tia_project_saveas",
        "'directory':'D:/Copy'",
        "POST /project/saveas",
        "'directory':'D:/Copy'");
    sends(
        "tia_project_archive",
        "'directory':'D:/','name':'a.zap21'",
        "POST /project/archive",
        "'directory':'D:/','name':'a.zap21'");
    reads("tia_instances", "", "/instances");
    reads("tia_status", "", "/status");
    reads("tia_projects", "", "/projects");
    reads("tia_project_info", "", "/project");
    assertThat(reads("tia_project_languages", "", "/project/languages"))
        .isEqualTo(ToolHarness.json("{'result':['en-US']}"));
  }

  private void hardware() {
    reads("tia_catalog", "'filter':'6ES7 214&x=1'", "/catalog?filter=6ES7%20214%26x%3D1");
    sends(
        "tia_subnet_create",
        "'name':'Net'",
        "POST /subnets",
        "'typeIdentifier':'System:Subnet.Ethernet','name':'Net'");
    for (String number : List.of("1", "2")) {
      String device =
          CPU + ",'deviceItemName':'PLC_" + number + "','deviceName':'Cell " + number + "'";
      sends("tia_device_create", device, "POST /devices", device);
      String node =
          "'device':'Cell "
              + number
              + "','subnet':'Net','ip':'10.0.0."
              + number
              + "','createIoSystem':false";
      sends("tia_network_connect", node, "POST /network/connect", node);
    }
    String module = "'typeIdentifier':'" + Workbench.MODULE + "','name':'DQ','position':2";
    sends("tia_device_plug", "'device':'Cell 1'," + module, "POST /devices/Cell%201/plug", module);
    sends(
        "tia_device_change_version",
        "'plc':'PLC_2'," + CPU.replace("4.5", "4.6"),
        "POST /plcs/PLC_2/device/changeversion",
        CPU.replace("4.5", "4.6"));
    String partners = "'localDevice':'Cell 1','partnerDevice':'Cell 2','name':'Link'";
    call("tia_connection_create", partners);
    assertThat(bench.changesSent())
        .containsExactly(
            "POST /plcs/PLC_1/compile", "POST /plcs/PLC_2/compile", "POST /connections");
    assertLastBody(partners);
    reads("tia_plcs", "", "/plcs");
    reads("tia_devices", "", "/devices");
    reads("tia_subnets", "", "/subnets");
    reads("tia_device_tree", "'device':'Cell 1'", "/devices/Cell%201/tree");
    reads("tia_device_connections", "'device':'Cell 1'", "/devices/Cell%201/connections");
    reads("tia_connections_diagnose", "", "/connections/diagnose");
  }

  private void tags() {
    onPlc("tia_tagtable_create", "'name':'E/A für ?#%'", "tagtables");
    String table = "/plcs/PLC_1/tagtables/E%2FA%20f%C3%BCr%20%3F%23%25";
    String inTable = "'plc':'PLC_1','table':'E/A für ?#%',";
    sends(
        "tia_tag_create",
        inTable + "'name':'a../a+b','dataType':'Bool','address':'%I0.0'",
        "POST " + table + "/tags",
        "'name':'a../a+b','dataType':'Bool','address':'%I0.0'");
    sends(
        "tia_constant_create",
        inTable + "'name':'Max','dataType':'Int','value':'42'",
        "POST " + table + "/constants",
        "'name':'Max','dataType':'Int','value':'42'");
    assertThat(
            reads("tia_plc_tags", "'plc':'PLC_1'", "/plcs/PLC_1/tags")
                .at("/result/1/tags/0/name")
                .asText())
        .isEqualTo("a../a+b");
    deletes("tia_tag_delete", inTable + "'name':'a../a+b'", table + "/tags/a..%2Fa%2Bb");
    onPlc("tia_watchtable_create", "'name':'Watch'", "watchtables");
    reads("tia_plc_watchtables", "'plc':'PLC_1'", "/plcs/PLC_1/watchtables");
    deletes(
        "tia_watchtable_delete", "'plc':'PLC_1','name':'Watch'", "/plcs/PLC_1/watchtables/Watch");
  }

  private void blocks() {
    onPlc("tia_fb_create", "'name':'Pump','language':'LAD','number':7", "blocks/fb");
    onPlc(
        "tia_instancedb_create",
        "'name':'Pump_DB','instanceOfName':'Pump','number':0",
        "blocks/instancedb");
    sends(
        "tia_block_set_attribute",
        "'plc':'PLC_1','block':'Pump','name':'HeaderAuthor','value':'Kim'",
        "POST /plcs/PLC_1/blocks/Pump/attributes",
        "'name':'HeaderAuthor','value':'Kim'");
    onPlc("tia_block_group_create", "'name':'Drives'", "blockgroups");
    onPlc("tia_type_group_create", "'name':'Drives'", "typegroups");
    onPlc(
        "tia_source_put",
        "'name':'a.scl','code':'FUNCTION Idle : Void BEGIN END_FUNCTION','compile':true",
        "source");
    onPlc("tia_import_xml", "'xml':'" + BLOCK + "','override':true", "import");
    onPlc("tia_types_import", "'xml':'" + TYPE + "'", "types/import");
    onPlc("tia_export_xml", "'directory':'D:/Git'", "export");
    onPlc("tia_compile", "", "compile");
    reads("tia_plc_blocks", "'plc':'PLC_1'", "/plcs/PLC_1/blocks");
    reads("tia_plc_types", "'plc':'PLC_1'", "/plcs/PLC_1/types");
    exports(
        "tia_export_block",
        "'block':'Pump','options':'WithDefaults,WithReadOnly','path':'Pump.xml'",
        "Pump/xml?options=WithDefaults%2CWithReadOnly");
    assertThat(folder.resolve("Pump.xml")).exists();
    exports("tia_block_compare", "'block':'Scale','xml':'" + BLOCK + "'", "Scale/xml");
    exports("tia_project_drift", "'path':'.'", "Pump/xml?options=WithDefaults%2CWithReadOnly");
    deletes("tia_block_delete", "'plc':'PLC_1','block':'Pump_DB'", "/plcs/PLC_1/blocks/Pump_DB");
    deletes("tia_type_delete", "'plc':'PLC_1','type':'Valve'", "/plcs/PLC_1/types/Valve");
    sends(
        "tia_spec_apply",
        "'spec':{'project':{'name':'Line'},'devices':[{'name':'Panel','role':'hmi','typeIdentifier':'OrderNumber:6AV2 123-2GB03-0AX0/V17.0'}]}",
        "POST /devices",
        "'typeIdentifier':'OrderNumber:6AV2 123-2GB03-0AX0/V17.0','deviceName':'Panel'");
  }

  private void objects() {
    reads("tia_obj_roots", "", "/obj/roots");
    String cpu =
        reads(
                "tia_obj_items",
                "'handle':'h2','composition':'DeviceItems'",
                "/obj/h2/items/DeviceItems")
            .at("/result/0/handle")
            .asText();
    String handle = "'handle':'" + cpu + "'";
    reads("tia_obj_get", handle, "/obj/" + cpu);
    reads("tia_obj_info", handle, "/obj/" + cpu + "/info");
    reads("tia_obj_services", handle, "/obj/" + cpu + "/services");
    reads(
        "tia_obj_creationinfos",
        "'handle':'h1','composition':'Subnets'",
        "/obj/h1/creationinfos/Subnets");
    for (List<String> row :
        List.of(
            List.of(
                "tia_obj_service",
                "'type':'Siemens.Engineering.HW.Features.SoftwareContainer'",
                "service"),
            List.of("tia_obj_set_attributes", "'attributes':{'OpcUaServer':true}", "attributes"),
            List.of("tia_obj_invoke", "'name':'Compile','args':[]", "invoke"))) {
      sends(
          row.get(0), handle + "," + row.get(1), "POST /obj/" + cpu + "/" + row.get(2), row.get(1));
    }
    String subnet =
        "'composition':'Subnets','type':'Siemens.Engineering.HW.Subnet','parameters':{'Name':'Spare'}";
    sends("tia_obj_create", "'handle':'h1'," + subnet, "POST /obj/h1/create", subnet);
  }

  private void deployment() {
    reads("tia_pg_interfaces", "'plc':'PLC_1'", "/plcs/PLC_1/pginterfaces");
    String options = TARGET + ",'hardware':true,'software':true,'allowUpgradeTargetDevice':false";
    String asked = "'plc':'PLC_1'," + TARGET + ",'hardware':true";
    JsonNode plan =
        sends("tia_download", asked + ",'dryRun':true", "POST /plcs/PLC_1/download/plan", options);
    sends(
        "tia_download",
        asked + ",'approved':true,'planHash':" + plan.get("planHash"),
        "POST /plcs/PLC_1/download",
        options + ",'expectedFingerprint':" + plan.get("fingerprint"));
    String source = "'ip':'10.0.0.9'," + CONNECTION + ",'pcInterfaceNumber':1";
    String password = "'password':" + Json.of(Workbench.PASSWORD);
    JsonNode handoff =
        sends(
            "tia_upload", source + ",'secret':'plc-master'", "POST /stations/upload/plan", source);
    sends(
        "tia_upload",
        source + ",'secret':'plc-master','confirm':true,'planHash':" + handoff.get("planHash"),
        "POST /stations/upload",
        source + "," + password);
    sends(
        "tia_online", "'plc':'PLC_1','confirm':true," + TARGET, "POST /plcs/PLC_1/online", TARGET);
    reads("tia_online_state", "'plc':'PLC_1'", "/plcs/PLC_1/online/state");
    sends(
        "tia_accessible_devices",
        "'plc':'PLC_1','confirm':true",
        "POST /plcs/PLC_1/online/accessibledevices",
        "");
    sends(
        "tia_mastersecret_set",
        "'plc':'PLC_1','secret':'plc-master'",
        "POST /plcs/PLC_1/online/mastersecret",
        password);
    deletes(
        "tia_mastersecret_reset",
        "'plc':'PLC_1','confirm':true",
        "/plcs/PLC_1/online/mastersecret");
    onPlc("tia_offline", "", "offline");
  }

  private JsonNode call(String tool, String members) {
    called.add(tool);
    bench.bridge.forgetReceived();
    Reply reply = bench.tools.call(tool, object(members));
    assertThat(reply.error()).as("%s answered %s", tool, reply.text()).isFalse();
    return reply.json();
  }

  private JsonNode reads(String tool, String members, String path) {
    JsonNode answer = call(tool, members);
    assertThat(bench.bridge.received()).containsExactly(new Received("GET", path, ""));
    return answer;
  }

  /** Besides the guards' reads, exactly this request arrives. With dryRun, none does. */
  private JsonNode sends(String tool, String members, String request, String body) {
    checkDryRun(tool, members);
    JsonNode answer = call(tool, members);
    assertThat(bench.changesSent()).containsExactly(request);
    assertLastBody(body);
    return answer;
  }

  private void checkDryRun(String tool, String members) {
    boolean offered =
        bench.tools.tools().tools().stream()
            .anyMatch(
                known ->
                    known.spec().name().equals(tool)
                        && known.inputSchema().get("properties").has("dryRun"));
    if (offered && !tool.equals("tia_download")) {
      assertThat(
              call(tool, members + (members.isEmpty() ? "" : ",") + "'dryRun':true")
                  .get("status")
                  .asText())
          .isEqualTo("plan_ok");
      assertThat(bench.changesSent()).isEmpty();
    }
  }

  private void onPlc(String tool, String body, String path) {
    sends(
        tool,
        "'plc':'PLC_1'" + (body.isEmpty() ? "" : ",") + body,
        "POST /plcs/PLC_1/" + path,
        body);
  }

  private void deletes(String tool, String members, String path) {
    checkDryRun(tool, members);
    call(tool, members);
    assertThat(bench.bridge.received())
        .filteredOn(request -> !request.method().equals("GET"))
        .containsExactly(new Received("DELETE", path, ""));
  }

  private void exports(String tool, String members, String path) {
    call(tool, "'plc':'PLC_1'," + members);
    assertThat(bench.changesSent()).isEmpty();
    assertThat(bench.bridge.received())
        .last()
        .isEqualTo(new Received("GET", "/plcs/PLC_1/blocks/" + path, ""));
  }

  private void assertLastBody(String members) {
    Received last =
        Iterables.getLast(
            bench.bridge.received().stream()
                .filter(request -> !request.method().equals("GET"))
                .toList());
    assertThat(Json.parse(last.body())).as(last.path()).isEqualTo(object(members));
  }

  private static JsonNode object(String members) {
    return ToolHarness.json("{" + members + "}");
  }
}
