package io.github.opcuamcp.host;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.demo.tia.BridgeSimulator;
import io.github.opcuamcp.testkit.HostProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The TIA pack through the packaged jar, on a bridge simulator of the test's own. */
class TiaIT {
  private final BridgeSimulator bridge = BridgeSimulator.start();

  @TempDir Path folder;

  @BeforeEach
  void createProject() {
    bridge.engineerDoes("POST", "/project/create", "{\"directory\":\"C:/Work\",\"name\":\"Line\"}");
    bridge.engineerDoes(
        "POST",
        "/devices",
        "{\"deviceName\":\"Station\",\"typeIdentifier\":\"OrderNumber:6ES7 214-1AG40-0XB0/V4.5\"}");
  }

  @AfterEach
  void stop() {
    bridge.close();
  }

  private static Object[] download(Object... more) {
    return Stream.concat(
            Stream.of(
                "plc",
                "PLC_1",
                "connectionMode",
                "PN/IE",
                "pcInterfaceName",
                "Simulated adapter",
                "targetInterfaceName",
                "1 X1"),
            Stream.of(more))
        .toArray();
  }

  /** Follows a job to its end. */
  private static JsonNode result(HostProcess host, JsonNode answer) {
    return answer.has("jobId")
        ? result(host, host.ok("tia_job_status", "jobId", answer.get("jobId")))
        : answer;
  }

  private long downloads() {
    return bridge.received().stream()
        .filter(request -> request.path().endsWith("/download"))
        .count();
  }

  @Test
  void aDownloadNeedsThePersonsYesAndItsJobIsAudited() throws IOException {
    var yes = new AtomicBoolean();
    List<String> command =
        HostProcess.jar("--allow", "project,deploy", "--state-dir", folder.toString());
    try (HostProcess host =
        new HostProcess(command, Map.of("TIA_API_BASE", bridge.url(), "TIA_SOFT_DEADLINE_MS", "50"))
            .initialize(question -> yes.get() ? HostProcess.yes() : HostProcess.no())) {
      Object[] approved =
          download(
              "approved",
              true,
              "planHash",
              result(host, host.ok("tia_download", download("dryRun", true))).get("planHash"));
      assertThat(host.ok("tia_download", approved).get("reasonCode").asText())
          .isEqualTo("not_approved");
      assertThat(downloads()).isZero();

      yes.set(true);
      Runnable finish = bridge.hold("POST /plcs/PLC_1/download");
      JsonNode running = host.ok("tia_download", approved);
      assertThat(host.fails("busy", "tia_plcs").at("/details/jobId"))
          .isEqualTo(running.get("jobId"));
      finish.run();
      assertThat(result(host, running).get("state").asText()).isEqualTo("Success");
      assertThat(downloads()).isOne();
    }
    assertThat(Files.readAllLines(folder.resolve("audit.jsonl")).stream().map(Json::parse))
        .last()
        .satisfies(
            record ->
                assertThat(
                        Stream.of("action", "approval", "outcome")
                            .map(key -> record.get(key).asText()))
                    .containsExactly("Download to the CPU", "elicitation", "succeeded"));
  }

  @Test
  void aClientThatCannotAskGetsTheTerminalCommand() {
    try (HostProcess host =
        HostProcess.serve(folder, "--tia-bridge", bridge.url(), "--allow", "project,deploy")) {
      JsonNode handoff =
          host.ok(
              "tia_download",
              download(
                  "approved",
                  true,
                  "planHash",
                  result(host, host.ok("tia_download", download("dryRun", true))).get("planHash")));
      assertThat(handoff.get("gate").asText()).isEqualTo("download_approval");
      assertThat(handoff.get("command").asText()).containsPattern("opcua-mcp.jar'? approve");
      assertThat(downloads()).isZero();
    }
  }

  @Test
  void doctorUsesTheFilesRoutesAndNamesTheOneThatFails() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("settings.yaml"),
            "tiaBridge: "
                + bridge.url()
                + "\ntia:\n  timeoutMs: 60000\n  routes:\n    tia_subnets: GET /networks\n");
    HostProcess.Exit exit =
        HostProcess.run("doctor", "--config", file.toString(), "--state-dir", folder.toString());
    assertThat(exit.code()).isOne();
    assertThat(exit.out().lines().filter(line -> line.contains("FAIL")))
        .singleElement()
        .asString()
        .contains("GET /networks", "tia.routes.tia_subnets");
  }

  @Test
  void demoGrantsNothingOnABridgeThatWasNamed() {
    HostProcess.Exit exit =
        HostProcess.run(
            "call",
            "tia_compile",
            "{\"plc\":\"PLC_1\"}",
            "--demo",
            "--tia-bridge",
            bridge.url(),
            "--state-dir",
            folder.toString());
    assertThat(Json.parse(exit.out()).get("kind").asText()).isEqualTo("denied");
    assertThat(bridge.received()).isEmpty();
  }
}
