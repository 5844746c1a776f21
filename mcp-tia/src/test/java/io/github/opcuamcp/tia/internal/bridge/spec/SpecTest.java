package io.github.opcuamcp.tia.internal.bridge.spec;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.testkit.ToolHarness;
import io.github.opcuamcp.tia.TiaSettings;
import io.modelcontextprotocol.json.McpJsonDefaults;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpecTest {
  private static final String MODULE =
      "{'order':'OrderNumber:6ES7 221-1BF32-0XB0/V2.0','kind':'%s'}";

  @TempDir Path state;

  private static ObjectNode spec() {
    return (ObjectNode)
        ToolHarness.json(
            """
        {'project':{'name':'Line'},
         'devices':[
           {'name':'Remote IO','typeIdentifier':'OrderNumber:6ES7 155-6AU01-0BN0/V4.2','role':'io-device'},
           {'name':'Main/1','typeIdentifier':'OrderNumber:6ES7 212-1AE40-0XB0/V4.5','role':'cpu','plcName':'PLC_1',
            'modules':[{'order':'OrderNumber:A/V1.0','kind':'SM'},{'order':'OrderNumber:B/V1.0','kind':'SM','slot':2}]}],
         'network':{'subnet':{'name':'PN','cidr':'192.168.0.0/24'},
           'nodes':[{'device':'remote io','ip':'192.168.0.2'},{'device':'Main/1','ip':'192.168.0.1','createIoSystem':true}]},
         'subnets':[{'name':'Office','cidr':'10.0.0.0/8'}],
         'dataTypes':[{'name':'Drive','members':[{'name':'speeds','dataType':'Array[0..3] of Real'}]}],
         'tags':[{'table':'IO','name':'Start','dataType':'Bool','address':'%I0.0'},{'table':'io','name':'Axis','dataType':'Drive'}],
         'blocks':[{'name':'Motor','kind':'FB','language':'SCL'},{'name':'Main','kind':'OB','language':'LAD'}],
         'functionalUnits':[{'unit':'U','equipmentModules':[{'name':'E','controlModules':[{'name':'M1','libraryType':'Motor@1.0','instanceDb':'M1_DB'}]}]}],
         'safety':{'required':true},
         'verification':{'ladder':['compile'],'tests':[{'stimulus':{'any':1},'expect':{}}]}}""");
  }

  private static ObjectNode edited(String pointer, String value) {
    ObjectNode spec = spec();
    JsonPointer place = JsonPointer.compile(pointer);
    ((ObjectNode) spec.at(place.head()))
        .set(place.last().getMatchingProperty(), ToolHarness.json(value));
    return spec;
  }

  private static List<String> violations(JsonNode spec) {
    return Validation.of(spec).violations().stream()
        .map(found -> found.severity() + " " + found.rule() + " " + found.path())
        .filter(found -> !found.equals("WARNING R-TYPEID-RESOLVE $.devices[0].typeIdentifier"))
        .toList();
  }

  @ParameterizedTest(name = "{2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      /project/nam | 'x' | ERROR SCHEMA $.project.nam
      /tags/1/table | 'IO ' | ERROR R-NAMES $.tags[1].table
      /tags/1/table | 'ＩＯ' | ERROR R-NAMES $.tags[1].table
      /tags/1/name | ' Start' | ERROR R-NAMES $.tags[1].name
      /tags/0/table | 'a/../b' | ERROR R-NAMES $.tags[0].table
      /devices/1/plcName | '..' | ERROR R-NAMES $.devices[1].plcName
      /project/name | ' ' | ERROR SCHEMA $.project.name
      /project/name | null | ERROR SCHEMA $.project.name
      /devices | [] | ERROR SCHEMA $.devices
      /autonomous | 'yes' | ERROR SCHEMA $.autonomous
      /blocks/0/language | 'C' | ERROR SCHEMA $.blocks[0].language
      /languages | ['de-DE','de-DE'] | ERROR SCHEMA $.languages[1]
      /languages | ['German'] | ERROR SCHEMA $.languages[0]
      /network/nodes/0/ip | '192.168.0.256' | ERROR SCHEMA $.network.nodes[0].ip
      /network/subnet/cidr | '192.168.0.0/33' | ERROR SCHEMA $.network.subnet.cidr
      /devices/1/modules/0/slot | 1e30 | ERROR SCHEMA $.devices[1].modules[0].slot
      /blocks/1/name | 'MOTOR' | ERROR R-NAMES $.blocks[1].name
      /tags/1/name | 'start' | ERROR R-NAMES $.tags[1].name
      /subnets/0/name | 'PN' | ERROR R-NAMES $.subnets[0].name
      /blocks/1/name | 'M1_DB' | ERROR R-NAMES $.functionalUnits[0].equipmentModules[0].controlModules[0].instanceDb
      /devices/1/typeIdentifier | 'OrderNumber:6ES7 212-1AE40-0XB0:V4.5' | ERROR R-TYPEID $.devices[1].typeIdentifier
      /devices/1/modules/0/order | '6ES7 221' | ERROR R-TYPEID $.devices[1].modules[0].order
      /network/nodes/0/ip | '192.168.1.2' | ERROR R-SUBNET $.network.nodes[0].ip
      /network/nodes/0/ip | '192.168.0.255' | ERROR R-SUBNET $.network.nodes[0].ip
      /network/nodes/0/ip | '192.168.0.1' | ERROR R-SUBNET $.network.nodes[1].ip
      /network/nodes/0/subnet | 'None' | ERROR R-SUBNET $.network.nodes[0].subnet
      /network/nodes/0/createIoSystem | true | ERROR R-SUBNET $.network.nodes[0].createIoSystem
      /network/nodes/1/createIoSystem | false | WARNING R-SUBNET $.network.nodes[0]
      /network | null | ERROR R-SUBNET $.devices[0]
      /devices/1/typeIdentifier | 'OrderNumber:6ES7211-1AE40-0XB0/V4.5' | ERROR R-MODLIMIT $.devices[1].modules
      /devices/1/modules/0/slot | 2 | ERROR R-MODLIMIT $.devices[1].modules[1].slot
      /devices/1/modules/0/kind | null | WARNING R-MODLIMIT $.devices[1].modules[0].kind
      /blocks/0/language | 'GRAPH' | ERROR R-LANGFAM $.blocks[0].language
      /conventions | {'defaultLanguages':{'algorithms':'STL'}} | ERROR R-LANGFAM $.conventions.defaultLanguages.algorithms
      /autonomous | true | ERROR G5-SAFETY $.autonomous
      /safety/fRuntimeGroups | 3 | ERROR R-SAFETY-FGROUPS $.safety.fRuntimeGroups
      /devices/1/family | 'S7-1500' | WARNING R-TYPEID-RESOLVE $.devices[1].family
      /tags/0/dataType | 'LWord' | WARNING R-LANG-PORT $.tags[0].dataType
      /blocks/0/optimized | false | WARNING R-OPTIMIZED $.blocks[0].optimized
      /conventions | {'symbolicOnly':false} | WARNING R-SYMBOLIC $.conventions.symbolicOnly
      /tags/1/dataType | 'Valve' | WARNING R-UDT-FIRST $.tags[1].dataType
      """)
  void oneEditBreaksOneRuleAtItsPath(String pointer, String value, String expected) {
    assertThat(violations(edited(pointer, value))).containsExactly(expected);
    assertThat(Validation.of(edited(pointer, value)).valid())
        .isEqualTo(expected.startsWith("WARNING"));
  }

  @ParameterizedTest
  @CsvSource({
    "211,SM,0",
    "212,SM,2",
    "214,SM,8",
    "215,SM,8",
    "217,SM,8",
    "214,SB,1",
    "214,CM,3",
    "214,CP,3",
    "516,SM,32"
  })
  void eachCpuTakesItsModulesAndNoMore(int model, String kind, int most) {
    for (int count : List.of(most, most + 1)) {
      ObjectNode spec =
          edited(
              "/devices/1/modules",
              Collections.nCopies(count, MODULE.replace("%s", kind)).toString());
      ((ObjectNode) spec.at("/devices/1"))
          .put("typeIdentifier", "OrderNumber:6ES7 " + model + "-1AG40-0XB0/V4.5");
      assertThat(Validation.of(spec).valid()).as("%d modules", count).isEqualTo(count == most);
    }
  }

  @Test
  void anIoDeviceNeedsItsCpuAndAnIoSystemOneController() {
    assertThat(
            violations(
                edited(
                    "/network/nodes",
                    "[{'device':'Remote IO','ip':'10.0.0.2','subnet':'Office'},{'device':'Main/1','ip':'192.168.0.1','createIoSystem':true},{'device':'Main/1','ip':'192.168.0.3','createIoSystem':true},{'device':'X','ip':'192.168.0.4'}]")))
        .containsExactlyInAnyOrder(
            "ERROR R-SUBNET $.network.nodes[0]",
            "ERROR R-SUBNET $.network.nodes[2].createIoSystem",
            "ERROR R-SUBNET $.network.nodes[3].device");
  }

  @Test
  void allErrorsOfShapeComeAtOnceAndTheSafetyGateWithThem() {
    ObjectNode spec = edited("/tags", "[{},7]").put("autonomous", true).put("a b", 1);
    assertThat(violations(spec))
        .containsExactly(
            "ERROR SCHEMA $.tags[0].table",
            "ERROR SCHEMA $.tags[0].name",
            "ERROR SCHEMA $.tags[0].dataType",
            "ERROR SCHEMA $.tags[1]",
            "ERROR SCHEMA $[\"a b\"]",
            "ERROR G5-SAFETY $.autonomous");
    assertThat(Validation.of(spec).breaksSafetyGate()).isTrue();
  }

  @Test
  void thePlanHasTheContractsOrderAndListsWhatItLeaves() {
    Plan plan = Validation.of(spec()).plan().orElseThrow();
    assertThat(
            plan.steps().stream()
                .map(step -> step.shown(TiaSettings.builder().build()))
                .map(
                    step ->
                        step.op()
                            + " "
                            + step.path()
                            + " "
                            + Json.write(step.body()).replace("\"", "")))
        .containsExactly(
            "subnet.create /subnets {typeIdentifier:System:Subnet.Ethernet,name:PN}",
            "subnet.create /subnets {typeIdentifier:System:Subnet.Ethernet,name:Office}",
            "device.create /devices {typeIdentifier:OrderNumber:6ES7 212-1AE40-0XB0/V4.5,deviceItemName:PLC_1,deviceName:Main/1}",
            "device.create /devices {typeIdentifier:OrderNumber:6ES7 155-6AU01-0BN0/V4.2,deviceName:Remote IO}",
            "device.plug /devices/Main%2F1/plug {typeIdentifier:OrderNumber:B/V1.0,name:Main/1_Slot_2,position:2}",
            "device.plug /devices/Main%2F1/plug {typeIdentifier:OrderNumber:A/V1.0,name:Main/1_Module_1,position:65535}",
            "network.connect /network/connect {device:Main/1,subnet:PN,ip:192.168.0.1,createIoSystem:true}",
            "network.connect /network/connect {device:Remote IO,subnet:PN,ip:192.168.0.2,createIoSystem:false}",
            "tagtable.create /plcs/{plc}/tagtables {name:IO}",
            "tag.create /plcs/{plc}/tagtables/IO/tags {name:Start,dataType:Bool,address:%I0.0}",
            "tag.create /plcs/{plc}/tagtables/IO/tags {name:Axis,dataType:Drive}",
            "fb.create /plcs/{plc}/blocks/fb {name:Motor,language:SCL}",
            "instancedb.create /plcs/{plc}/blocks/instancedb {name:M1_DB,instanceOfName:Motor}",
            "compile /plcs/{plc}/compile {}");
    assertThat(plan.notBuilt())
        .extracting(Plan.NotBuilt::path)
        .contains("$.blocks[0]", "$.blocks[1]", "$.dataTypes[0]", "$.safety", "$.project");
  }

  @Test
  void anyValueAnywhereGivesViolationsOrAPlanAndAnotherValidatorAgrees() {
    List<String> pointers = new ArrayList<>();
    collect(spec(), "", pointers);
    List<String> values =
        List.of("''", "'x'", "-1", "1.5", "true", "[]", "[null]", "{}", "[{}]", "'10.0.0.1'");
    Map<String, Object> schema = Json.toMap(SpecSchema.schema());
    var random = new Random(8);
    for (int i = 0; i < 200; i++) {
      ObjectNode spec =
          edited(
              pointers.get(random.nextInt(pointers.size())),
              values.get(random.nextInt(values.size())));
      Validation validation = Validation.of(spec);
      assertThat(validation.plan().isPresent()).isEqualTo(validation.valid());
      boolean wellShaped =
          validation.violations().stream()
              .noneMatch(found -> Set.of("SCHEMA", "R-TYPEID").contains(found.rule()));
      assertThat(McpJsonDefaults.getSchemaValidator().validate(schema, Json.toMap(spec)).valid())
          .as("%s: %s", spec, validation.violations())
          .isEqualTo(wellShaped);
    }
  }

  private static void collect(JsonNode json, String pointer, List<String> pointers) {
    json.properties()
        .forEach(
            member -> {
              pointers.add(pointer + "/" + member.getKey());
              collect(member.getValue(), pointer + "/" + member.getKey(), pointers);
            });
    IntStream.range(0, json.isArray() ? json.size() : 0)
        .forEach(i -> collect(json.get(i), pointer + "/" + i, pointers));
  }

  @Test
  void theToolsAnswerInTheContractsShapeAndPage() {
    try (ToolHarness tools =
        ToolHarness.of(
            ToolSet.builder()
                .add(
                    binder -> {
                      binder.bind(TiaSettings.class).toInstance(TiaSettings.builder().build());
                      SpecTools.bind(ToolBinder.in(binder, "tia"));
                    })
                .settings(
                    CoreSettings.builder()
                        .profiles("tia")
                        .stateDir(state)
                        .maxReplyBytes(50_000)
                        .build()))) {
      assertThat(tools.ok("tia_spec_validate", "spec", spec()).path("valid").asBoolean()).isTrue();
      JsonNode invalid = tools.ok("tia_spec_plan", "spec", edited("/autonomous", "true"));
      assertThat(
              List.of(
                  invalid.path("status").asText(),
                  invalid.at("/violations/0/rule").asText(),
                  invalid.path("steps").toString()))
          .containsExactly("invalid", "G5-SAFETY", "[]");
      ObjectNode large =
          edited(
              "/tags",
              IntStream.range(0, 400)
                  .mapToObj(i -> "{'table':'T','name':'t" + i + "','dataType':'Bool'}")
                  .toList()
                  .toString());
      JsonNode first = tools.ok("tia_spec_plan", "spec", large);
      JsonNode second =
          tools.ok("tia_spec_plan", "spec", large, "offset", first.path("nextOffset"));
      assertThat(first.at("/plan/plc/device").asText()).isEqualTo("Main/1");
      assertThat(first.path("steps").size() + second.path("steps").size())
          .isEqualTo(first.path("stepCount").asInt())
          .isEqualTo(412);
      assertThat(
              Json.parse(tools.tools().read(SpecSchema.URI, tools.context()))
                  .path("required")
                  .toString())
          .isEqualTo("[\"project\",\"devices\"]");
    }
  }
}
