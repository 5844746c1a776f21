package io.github.opcuamcp.tia;

import static io.github.opcuamcp.demo.tia.BridgeSimulator.answer;
import static io.github.opcuamcp.tia.Workbench.PLC;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApplySpecTest {
  private static final String SPEC =
      """
      {'project':{'name':'Line'},
       'devices':[{'name':'Cell','role':'cpu','typeIdentifier':'OrderNumber:6ES7 214-1AG40-0XB0/V4.5','modules':[
         {'order':'OrderNumber:6ES7 222-1BF32-0XB0/V2.0','slot':2,'kind':'SM'},
         {'order':'OrderNumber:6ES7 221-1BF32-0XB0/V2.0','kind':'SM'},
         {'order':'OrderNumber:6ES7 221-1BF32-0XB0/V2.0','kind':'SM'}]}],
       'network':{'subnet':{'name':'Net','cidr':'10.0.0.0/24'},'nodes':[{'device':'Cell','ip':'10.0.0.1','createIoSystem':true}]},
       'tags':[{'table':'E/A','name':'Start','dataType':'Bool','address':'%I0.0'},{'table':'Default tag table','name':'Speed','dataType':'Int'}],
       'blocks':[{'name':'Motor','kind':'FB','language':'SCL'},{'name':'Scale','kind':'FC','language':'SCL'}],
       'functionalUnits':[{'unit':'Feed','equipmentModules':[{'name':'Belt','controlModules':[{'name':'M1','libraryType':'Motor@1.0','instanceDb':'M1_DB'}]}]}]}
      """;
  private static final List<String> REQUESTS =
      Stream.of(
              "subnets",
              "devices",
              "devices/Cell/plug",
              "devices/Cell/plug",
              "devices/Cell/plug",
              "network/connect",
              "plcs/PLC_1/tagtables",
              "plcs/PLC_1/tagtables/E%2FA/tags",
              "plcs/PLC_1/tagtables/Default%20tag%20table/tags",
              "plcs/PLC_1/blocks/fb",
              "plcs/PLC_1/blocks/instancedb",
              "plcs/PLC_1/compile")
          .map(path -> "POST /" + path)
          .toList();

  private final Workbench bench;

  ApplySpecTest(@TempDir Path folder) {
    bench = new Workbench(folder);
    bench.bridge.engineerDoes(
        "POST", "/project/create", "{\"directory\":\"C:/Work\",\"name\":\"Line\"}");
  }

  @AfterEach
  void close() {
    bench.close();
  }

  private JsonNode apply(String spec) {
    bench.bridge.forgetReceived();
    return bench.ok("tia_spec_apply", "spec", ToolHarness.json(spec));
  }

  private JsonNode fails(String kind, String spec, boolean continueOnError) {
    bench.bridge.forgetReceived();
    return bench.fails(
        kind, "tia_spec_apply", "spec", ToolHarness.json(spec), "continueOnError", continueOnError);
  }

  @Test
  void aPlanShowsTheRoutesThatApplyWouldUse(@TempDir Path folder) {
    try (var moved =
        new Workbench(
            folder, tia -> tia.route("tia_tag_create", "PUT /v2/{plc}/tags"), core -> {})) {
      JsonNode spec = ToolHarness.json(SPEC);
      JsonNode steps = moved.ok("tia_spec_plan", "spec", spec).get("steps");
      assertThat(steps.get(8))
          .isEqualTo(
              ToolHarness.json(
                  "{'op':'tag.create','method':'PUT','path':'/v2/{plc}/tags','body':{'table':'E/A','name':'Start','dataType':'Bool','address':'%I0.0'},'summary':'Create tag Start in E/A'}"));
      assertThat(moved.ok("tia_spec_apply", "spec", spec, "dryRun", true).get("steps"))
          .isEqualTo(steps);
      assertThat(moved.bridge.received()).isEmpty();
    }
  }

  @Test
  void aSecondRunChangesNothing() {
    JsonNode first = apply(SPEC);
    assertThat(bench.changesSent()).isEqualTo(REQUESTS);
    assertThat(first.at("/compile/verification/compiled").asText()).isEqualTo("clean");
    assertThat(first.get("notBuilt").toString()).contains("FC Scale");

    JsonNode second =
        apply(
            SPEC.replace("%I0.0", "%i0.0")
                .replace("6ES7 214", "6ES7214")
                .replace("'Start'", "'START'"));
    assertThat(bench.changesSent()).isEmpty();
    assertThat(second.get("steps").findValuesAsText("outcome")).hasSize(13).containsOnly("skipped");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 5, 7, 10, 11})
  void aStoppedRunResumesWhereItStopped(int failing) {
    Runnable mend =
        bench.bridge.misbehave(REQUESTS.get(failing), answer(500, "text/plain", "Openness threw"));
    assertThat(fails("service", SPEC, false).get("status").asText()).isEqualTo("stopped");
    assertThat(bench.changesSent()).isEqualTo(REQUESTS.subList(0, failing + 1));
    mend.run();
    apply(SPEC);
    assertThat(bench.changesSent()).isEqualTo(REQUESTS.subList(failing, REQUESTS.size()));
    assertThat(bench.outcomes()).containsExactly("failed", "succeeded");
  }

  @ParameterizedTest
  @CsvSource({
    "V4.5,V4.6,device.create",
    "222-1BF32,222-1BH32,device.plug",
    "10.0.0.1,10.0.0.2,network.connect",
    "%I0.0,%I0.1,tag.create",
    "Bool,Byte,tag.create",
    "E/A,Inputs,tag.create",
    "SCL,LAD,fb.create",
    "Motor@,Pump@,instancedb.create"
  })
  void whatDiffersIsAConflictAndNothingIsSent(String was, String now, String op) {
    apply(SPEC);
    JsonNode result =
        fails("conflict", SPEC.replace(was, now).replace("'Speed'", "'Other'"), false);
    assertThat(result.get("conflicts").findValuesAsText("op")).containsExactly(op);
    assertThat(bench.changesSent()).isEmpty();
  }

  @Test
  void continuingGoesPastConflictsAndRefusalsButNotPastALostAnswer() {
    apply(SPEC);
    bench.bridge.misbehave(
        "POST /plcs/PLC_1/tagtables/Default%20tag%20table/tags", answer(400, "text/plain", "No"));
    String changed = SPEC.replace("%I0.0", "%I0.1").replace("'Speed'", "'Other'");
    JsonNode result = fails("result_domain", changed.replace("M1_DB", "M2_DB"), true);
    assertThat(result.get("status").asText()).isEqualTo("applied_with_errors");
    assertThat(
            List.of(
                result.get("conflicts").size(),
                result.get("errors").size(),
                result.get("applied").asInt()))
        .containsExactly(1, 1, 2);

    bench.bridge.misbehave("POST /plcs/PLC_1/tagtables/Default%20tag%20table/tags", exchange -> {});
    fails("outcome_unknown", changed.replace("M1_DB", "M3_DB"), true);
    assertThat(bench.changesSent()).hasSize(1);
    assertThat(bench.outcomes()).last().isEqualTo("unknown");
  }

  @Test
  void aCompileErrorIsNotForgottenByTheNextRun() {
    bench.bridge.requireProtection();
    fails("compile_failed", SPEC, false);
    assertThat(fails("compile_failed", SPEC, false).at("/compile/verification/errors").asInt())
        .isEqualTo(1);
  }

  @Test
  void handBuiltHardwareIsRecognisedAndTagsGoToItsPlc() {
    bench.ok("tia_device_create", "typeIdentifier", Workbench.CPU, "deviceName", "Neighbour");
    bench.ok("tia_device_create", "typeIdentifier", Workbench.CPU, "deviceName", "Cell");
    bench.ok(
        "tia_device_plug",
        "device",
        "Cell",
        "typeIdentifier",
        Workbench.MODULE,
        "name",
        "DQ 8x24VDC_1",
        "position",
        2);
    bench.ok(
        "tia_device_plug",
        "device",
        "Cell",
        "typeIdentifier",
        Workbench.MODULE.replace("222", "221"),
        "name",
        "DI 8x24VDC_1",
        "position",
        3);
    assertThat(apply(SPEC).get("plc").asText()).isEqualTo("PLC_2");
    assertThat(bench.changesSent())
        .containsOnlyOnce("POST /devices/Cell/plug")
        .noneMatch(request -> request.contains(PLC));
    apply(SPEC);
    assertThat(bench.changesSent()).isEmpty();
  }

  @Test
  void whatTheBridgeDoesNotShowIsNeitherOverwrittenNorCalledEqual() {
    apply(SPEC);
    bench.bridge.misbehave("GET /devices/Cell/tree", answer(404, "text/plain", ""));
    JsonNode result = apply(SPEC);
    assertThat(result.get("unverified").findValuesAsText("op"))
        .containsExactly(
            "device.create", "device.plug", "device.plug", "device.plug", "network.connect");
    bench.bridge.misbehave("GET /devices", answer(200, "application/json", "{\"stations\":{}}"));
    fails("unexpected_content", SPEC, false);
    assertThat(bench.changesSent()).isEmpty();
  }

  @Test
  void anInvalidOrUnsafeSpecAndADryRunNeverReachTheBridge() {
    assertThat(
            fails("invalid_argument", SPEC.replace("10.0.0.1", "10.9.0.1"), true)
                .get("violations")
                .toString())
        .contains("R-SUBNET");
    bench.stopsAt(
        "safety_signoff",
        "tia_spec_apply",
        "spec",
        ToolHarness.json(
            SPEC.replace("'network'", "'autonomous':true,'safety':{'required':true},'network'")));
    assertThat(
            bench.ok("tia_spec_apply", "spec", ToolHarness.json(SPEC), "dryRun", true).get("steps"))
        .hasSize(13);
    assertThat(bench.bridge.received()).isEmpty();
  }
}
