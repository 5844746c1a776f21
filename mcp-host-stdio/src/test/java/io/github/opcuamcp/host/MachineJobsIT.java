package io.github.opcuamcp.host;

import static io.github.opcuamcp.testkit.ToolHarness.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.LabServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Everyday jobs on the lab's factory, through the packaged jar, each within 3 calls and 10 kB. */
@Tag("interop")
class MachineJobsIT {
  static final List<LabServer> SERVERS = new ArrayList<>();
  static final List<String> QUESTIONS = new CopyOnWriteArrayList<>();
  static final String RECIPE = "ns=3;s=\"DB_Recipe\"";
  static Path folder;
  static HostProcess host;
  int calls;
  int bytes;

  @BeforeAll
  static void start(@TempDir Path temporary) throws IOException {
    folder = temporary.toRealPath();
    var settings = new StringBuilder("csv: excel-semicolon\nservers:\n");
    for (List<String> server :
        List.of(
            List.of("line1", "factory/plc.mjs"),
            List.of("line2", "factory/plc.mjs", "--line", "2"),
            List.of("gateway", "factory/gateway.mjs"),
            List.of(
                "mill",
                "factory/machine.mjs",
                "--truth",
                folder.resolve("truth.json").toString()))) {
      LabServer started = LabServer.nodeOpcua(server.stream().skip(1).toArray(String[]::new));
      SERVERS.add(started);
      settings.append(
          "  %s: {url: '%s', securityMode: None}%n".formatted(server.get(0), started.url()));
    }
    Path config = Files.writeString(folder.resolve("settings.yaml"), settings);
    host =
        HostProcess.start(
                folder.resolve("state"),
                "--config",
                config.toString(),
                "--max-reply-bytes",
                "50000",
                "--allow",
                "plant",
                "--transfer-root",
                folder.toString())
            .initialize(
                question -> {
                  QUESTIONS.add(question);
                  return HostProcess.yes();
                });
  }

  @AfterAll
  static void stop() {
    SERVERS.forEach(LabServer::close);
    host.close();
  }

  @AfterEach
  void theJobWasCheap() {
    QUESTIONS.clear();
    assertThat(calls).isBetween(1, 3);
    assertThat(bytes).isLessThanOrEqualTo(10_000);
  }

  private JsonNode counted(JsonNode reply) {
    calls++;
    bytes += Json.utf8(reply).length;
    return reply;
  }

  private JsonNode ask(String tool, Object... arguments) {
    return counted(host.ok(tool, arguments));
  }

  @Test
  void whatIsThisMachineAndHowIsItDoing() {
    JsonNode machines = ask("DescribeMachines", "sessionName", "mill").get("machines");
    assertThat(machines).hasSize(1);
    JsonNode mill = machines.get(0);
    assertThat(mill.get("models")).isEqualTo(json("['MachineTool','Machinery']"));
    assertThat(
            Stream.of(
                    "/name",
                    "/identification/model",
                    "/state",
                    "/mode",
                    "/job/program",
                    "/details/channels/0/state")
                .map(at -> mill.at(at).asText()))
        .containsExactly(
            "Mill_07", "5X-800", "Interrupted", "Automatic", "HOUSING_OP20", "Interrupted");
    assertThat(mill.get("alarms").findValuesAsText("message"))
        .containsExactly("Spindle bearing too hot", "Coolant level low", "Loading door open");

    JsonNode plc = ask("DescribeMachines", "sessionName", "line1").at("/machines/0");
    assertThat(plc.at("/identification/orderNumber").asText()).isEqualTo("6ES7 516-3AN02-0AB0");
    assertThat(plc.get("state").asText()).isEqualTo("unknown");
    assertThat(plc.get("alarms").isNull()).isTrue();
    assertThat(plc.get("note").asText()).contains("ReadTree");
    assertThat(ask("DescribeMachines", "sessionName", "gateway").at("/machines/0/name").asText())
        .isEqualTo("KEPServerEX (mock)");
  }

  @Test
  void acknowledgeAnAlarm() {
    JsonNode alarm = ask("ListAlarms", "sessionName", "mill").at("/alarms/0");
    Object[] response = {
      "sessionName",
      "mill",
      "conditionId",
      alarm.get("conditionId"),
      "eventIdBase64",
      alarm.get("eventIdBase64"),
      "action",
      "acknowledge",
      "comment",
      "Seen"
    };
    JsonNode done = ask("RespondToAlarm", response);
    assertThat(done.at("/state/acknowledged").asBoolean()).isTrue();
    assertThat(done.has("note")).isFalse();
    assertThat(
            counted(host.fails("invalid_argument", "RespondToAlarm", response))
                .get("statusCode")
                .asText())
        .isEqualTo("BadEventIdUnknown");
    assertThat(QUESTIONS)
        .singleElement()
        .asString()
        .contains(
            "Spindle bearing too hot",
            "Severity: 800",
            "Source: " + alarm.get("sourceName").asText());
  }

  @Test
  void whichParametersChangedSinceTheSnapshot() {
    String block = "PLC_2/DataBlocksGlobal/DB_HMI";
    ask("ReadTree", "sessionName", "line2", "nodeId", block, "outputPath", "before.json");
    host.ok("WriteValue", "sessionName", "line2", "nodeId", block + "/AckButton", "value", true);
    JsonNode changes =
        ask(
            "CompareValues",
            "a",
            Map.of("snapshot", "before.json"),
            "b",
            Map.of("sessionName", "line2", "nodeId", block));
    assertThat(changes.get("different"))
        .isEqualTo(json("[{'path':'AckButton','a':false,'b':true}]"));
    assertThat(changes.get("same").asInt()).isEqualTo(1);
  }

  private JsonNode compareLines(String node) {
    return ask(
        "CompareValues",
        "a",
        Map.of("sessionName", "line1", "nodeId", node),
        "b",
        Map.of("sessionName", "line2", "nodeId", node));
  }

  @Test
  void howDoTheTwoLinesDiffer() {
    JsonNode parameters = compareLines("ns=3;s=\"DB_Param\"");
    assertThat(parameters.get("same").asInt()).isEqualTo(237);
    assertThat(parameters.findValuesAsText("path"))
        .containsExactly("Axis3/Kp", "Axis7/Backlash", "Axis11/TorqueLimit");
    assertThat(compareLines(RECIPE).findValuesAsText("path"))
        .containsExactly("Zone3Temp", "SealTime");
  }

  @Test
  void whatDoesThisStatusWordSay() {
    JsonNode match =
        ask("FindNodes", "sessionName", "line1", "query", "lubricant low").at("/matches/0");
    assertThat(match.get("dataType").asText()).isEqualTo("Int16");
    assertThat(
            ask(
                    "ReadValue",
                    "sessionName",
                    "line1",
                    "nodeId",
                    match.get("browsePath"),
                    "bits",
                    true)
                .get("bitsSet"))
        .map(JsonNode::asInt)
        .endsWith(4, 15);
    assertThat(
            ask(
                    "ReadValue",
                    "sessionName",
                    "line1",
                    "nodeId",
                    "ns=3;s=\"DB_Line\".\"Motor3\".\"ZSW1\"",
                    "bits",
                    true)
                .get("hex")
                .asText())
        .isEqualTo("0xEB38");
  }

  @Test
  void fetchTheMachinesLog() throws IOException {
    String log =
        ask("DownloadFile", "sessionName", "mill", "nodeId", "Machines/Mill_07/FileSystem")
            .at("/entries/0/nodeId")
            .asText();
    JsonNode saved =
        ask("DownloadFile", "sessionName", "mill", "nodeId", log, "outputPath", "machine.log");
    JsonNode truth = Json.parse(Files.readString(folder.resolve("truth.json")));
    assertThat(saved.get("bytes")).isEqualTo(truth.get("logBytes"));
    assertThat(saved.get("sha256").asText())
        .isEqualTo(truth.get("logSha256").asText())
        .isEqualTo(
            Hashing.sha256()
                .hashBytes(Files.readAllBytes(folder.resolve("machine.log")))
                .toString());
    assertThat(folder.resolve("machine.log"))
        .content()
        .endsWith(ask("DownloadFile", "sessionName", "mill", "nodeId", log).get("text").asText());
    assertThat(
            host.ok(
                    "ReadValue",
                    "sessionName",
                    "mill",
                    "nodeId",
                    "Machines/Mill_07/FileSystem/machine.log/OpenCount")
                .get("value")
                .asInt())
        .isZero();
    assertThat(QUESTIONS).isEmpty();
  }

  @Test
  void loadARecipeThatThePlcRefusesInPart() {
    JsonNode before = ask("ReadTree", "sessionName", "line1", "nodeId", RECIPE);
    List<Map<String, Object>> writes =
        before
            .get("rows")
            .valueStream()
            .map(
                row ->
                    Map.<String, Object>of(
                        "nodeId", row.get("nodeId"), "value", row.get("value").asInt() + 3))
            .toList();
    JsonNode result = host.call("WriteValues", "sessionName", "line1", "writes", writes);
    JsonNode partial = counted(HostProcess.text(result));
    assertThat(result.get("isError").asBoolean()).isTrue();
    assertThat(QUESTIONS)
        .singleElement()
        .asString()
        .contains("Write these 12 values", "182.5 -> 185.0");
    assertThat(partial.findValuesAsText("statusCode"))
        .hasSize(12)
        .containsOnlyOnce("BadOutOfRange");
    assertThat(
            ask(
                    "WriteValues",
                    "sessionName",
                    partial.at("/undo/sessionName"),
                    "writes",
                    partial.at("/undo/writes"))
                .get("written")
                .asInt())
        .isEqualTo(11);
    assertThat(host.ok("ReadTree", "sessionName", "line1", "nodeId", RECIPE)).isEqualTo(before);
  }

  @Test
  void exportTheTagList() throws IOException {
    JsonNode saved =
        ask("ReadTree", "sessionName", "gateway", "nodeId", "i=85", "outputPath", "tags.csv");
    assertThat(saved.get("count").asInt()).isEqualTo(20_200);
    assertThat(saved.get("complete").asBoolean()).isTrue();
    List<String> lines = Files.readAllLines(folder.resolve("tags.csv"));
    assertThat(lines)
        .hasSize(20_201)
        .first()
        .isEqualTo("\uFEFFpath;nodeId;value;label;unit;status;dataType;description;access");
    assertThat(lines).filteredOn(line -> line.contains(";BadNotConnected;")).hasSize(100);
    assertThat(lines)
        .filteredOn(line -> line.startsWith("Press/PLC03/TT_1020;"))
        .singleElement()
        .asString()
        .matches(
            ".*;\"ns=2;s=Press.PLC03.TT_1020\";\\d+,\\d;;;Good;Float;Temperature hydraulic oil A;read");
  }

  @Test
  void findATagByItsDescriptionOnAnyServer() {
    // A loaded machine may need more than one call to index four servers.
    JsonNode found =
        ask("FindNodes", "query", "press 3 hydraulic oil temperature", "maxResults", 5);
    if (found.path("warnings").toString().contains("Repeat the call")) {
      found = ask("FindNodes", "query", "press 3 hydraulic oil temperature", "maxResults", 5);
    }
    assertThat(found.findValuesAsText("browsePath"))
        .startsWith("Press/PLC03/TT_1020", "Press/PLC03/TT_1070");
    assertThat(found.at("/matches/0/sessionName").asText()).isEqualTo("gateway");
    assertThat(
            ask("FindNodes", "query", "press 3 hydralic oil temperatures", "maxResults", 5)
                .get("searchedFor")
                .asText())
        .isEqualTo("press 3 hydraulic oil temperature");
  }

  @Test
  void whichDevicesAreOffline() {
    JsonNode bad = ask("ReadTree", "sessionName", "gateway", "nodeId", "i=85", "onlyBad", true);
    assertThat(bad.get("rows"))
        .map(
            row ->
                row.get("path").asText()
                    + " "
                    + row.get("status").asText()
                    + " "
                    + row.get("variables"))
        .containsExactly(
            "Paint/PLC07 BadNotConnected 100", "Chiller/PLC02 UncertainLastUsableValue 100");
  }
}
