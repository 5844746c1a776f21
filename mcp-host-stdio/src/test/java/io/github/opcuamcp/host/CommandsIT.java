package io.github.opcuamcp.host;

import static io.github.opcuamcp.demo.plant.DemoPlant.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.demo.plant.PlantOptions;
import io.github.opcuamcp.demo.plant.PlantSecurity;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.HostProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar's commands, as an operator meets them. */
class CommandsIT {
  @TempDir Path folder;

  @Test
  void theDemoAnswersItsQuestionsInAFolderWithASpaceAndUnderACodePage() {
    Path out = folder.resolve("my tour");
    List<String> command =
        new ArrayList<>(
            HostProcess.jar(
                "demo", "--out", out.toString(), "--state-dir", folder.resolve("kept").toString()));
    command.add(1, "-Dfile.encoding=windows-1252");
    HostProcess.Exit demo = HostProcess.run(command, "");
    assertThat(demo.code()).as(demo.out() + demo.err()).isZero();
    assertThat(demo.out())
        .contains(
            "Line2/Oven/Temperature is 2",
            " °C (Good)",
            "Housing T6",
            "It was 180.0 and now reads 190.0");
    assertThat(
            HostProcess.run("audit", "verify", folder.resolve("kept/audit.jsonl").toString()).out())
        .startsWith("OK");
  }

  @Test
  void initDoctorAndCallTakeAnEngineerToAFirstValue() throws Exception {
    var trustsUs = new AtomicBoolean();
    PlantSecurity security =
        PlantSecurity.generate("plant.invalid", "operator", "pw", certificate -> trustsUs.get());
    String thumbprint =
        HexFormat.ofDelimiter(":")
            .formatHex(
                MessageDigest.getInstance("SHA-1").digest(security.certificate().getEncoded()));
    String config = folder.resolve("plant.yaml").toString();
    try (DemoPlant plant = DemoPlant.start(PlantOptions.DEFAULT.withSecurity(security))) {
      Function<String, HostProcess.Exit> init =
          hex ->
              HostProcess.run(
                  "init",
                  plant.url(),
                  "--config",
                  config,
                  "--state-dir",
                  folder.toString(),
                  "--thumbprint",
                  hex);
      assertThat(init.apply("00").code()).isOne();
      assertThat(folder).isEmptyDirectory();
      assertThat(init.apply(thumbprint).out())
          .contains("Using SignAndEncrypt", "opcua-mcp.der", "\"mcpServers\"", "50000");

      HostProcess.Exit doctor = HostProcess.run("doctor", "--config", config);
      assertThat(doctor.code()).isOne();
      assertThat(doctor.out()).contains("ok   we trust it", "FAIL it trusts us", "opcua-mcp.der");
      trustsUs.set(true);
      assertThat(HostProcess.run("doctor", "--config", config).out())
          .contains("ok   logged in", "ok   clock skew")
          .doesNotContain("FAIL");

      HostProcess.Exit read =
          HostProcess.run(
              "call",
              "ReadValue",
              "{\"nodeId\":\"" + node("Line1.Oven.Setpoint") + "\"}",
              "--config",
              config);
      assertThat(read.code()).isZero();
      assertThat(Json.parse(read.out()).get("unit").asText()).isEqualTo("°C");
      assertThat(
              HostProcess.run("call", "ReadValue", "{\"nodeId\":\"i=0\"}", "--config", config)
                  .code())
          .isOne();
    }
  }

  @Test
  void misuseExitsWithTwo() {
    for (List<String> arguments :
        List.of(
            List.of("call", "ReadValu"),
            List.of("call", "ReadValue", "{"),
            List.of("--profile", "none"),
            List.of("approve"))) {
      HostProcess.Exit exit =
          HostProcess.run(
              Stream.concat(arguments.stream(), Stream.of("--state-dir", folder.toString()))
                  .toArray(String[]::new));
      assertThat(exit.code()).as("%s", arguments).isEqualTo(2);
      assertThat(exit.out()).isEmpty();
    }
    assertThat(HostProcess.run("--version").out()).matches("opcua-mcp \\d+\\.\\d+\\.\\d+.*");
  }

  @Test
  void aServerThatIsOffDoesNotHoldUpTheStartAndWorksOnceItIsOn() throws IOException {
    int port = DemoPlant.freePort();
    try (HostProcess host =
        HostProcess.serve(folder, "--server", "late=opc.tcp://127.0.0.1:" + port)) {
      assertThat(host.result("tools/list", Json.object()).get("tools")).isNotEmpty();
      assertThat(host.ok("GetConnectionStatus").at("/sessions/0/reason").asText())
          .contains("cannot be reached");
      try (DemoPlant plant = DemoPlant.start(PlantOptions.DEFAULT.withPort(port))) {
        assertThat(host.ok("GetConnectionStatus").at("/sessions/0/endpointUrl").asText())
            .isEqualTo(plant.url());
        host.ok("ReadValue", "nodeId", node("Line1.State"));
      }
    }
  }

  @Test
  void theStackIsWarmedButNothingConnectsBeforeACallNeedsIt() throws IOException {
    Path log = folder.resolve("classes.log");
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      List<String> command =
          new ArrayList<>(
              HostProcess.jar(
                  "--state-dir",
                  folder.toString(),
                  "--server",
                  "idle=opc.tcp://127.0.0.1:" + server.getLocalPort()));
      command.add(1, "-Xlog:class+load:file=" + log);
      try (HostProcess host = new HostProcess(command, Map.of()).initialize()) {
        host.result("tools/list", Json.object());
        Eventually.holds(() -> assertThat(log).content().contains("VariableTypeInitializer "));
      }
      server.setSoTimeout(1);
      assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
    }
    assertThat(Files.readAllLines(log))
        .noneMatch(
            line -> line.matches(".*(java.awt.Graphics2D|org.eclipse.jetty.*|org.sqlite.*) .*"));
  }

  @Test
  void aPathOutsideAsciiWorksWithoutALocale() throws IOException {
    // Through a shell, since this JVM may itself be unable to name the folder.
    String script =
        "cd \"$0\" && d=$(printf 'Pr\\303\\274fung') && mkdir -p $d && echo 'profile: [history]' >$d/c.yaml && exec env -u LANG -u LC_ALL -u LC_CTYPE \"$@\" --config $d/c.yaml --state-dir $d";
    try (HostProcess host =
        new HostProcess(
                Stream.concat(
                        Stream.of("sh", "-c", script, folder.toString()),
                        HostProcess.jar().stream())
                    .toList(),
                Map.of())
            .initialize()) {
      assertThat(host.result("tools/list", Json.object()).findValuesAsText("name"))
          .contains("plot_history")
          .doesNotContain("BrowseAll");
    }
  }

  @Test
  void doctorFailsAStateFolderOrATransferRootThatCannotBeUsed() throws IOException {
    Path file = Files.createFile(folder.resolve("file"));
    HostProcess.Exit doctor =
        HostProcess.run(
            "doctor",
            "--state-dir",
            file.resolve("state").toString(),
            "--transfer-root",
            folder.resolve("missing").toString());
    assertThat(doctor.code()).isOne();
    assertThat(doctor.out()).contains("FAIL state", "FAIL transfer root");
  }

  @Test
  void callPrintsNothingThatSteersATerminal() {
    HostProcess.Exit exit =
        HostProcess.run(
            "call",
            "ReadValue",
            "{\"nodeId\":\"i=x\\u009b\\u202e\"}",
            "--state-dir",
            folder.toString());
    assertThat(exit.out()).doesNotContain("\u009b", "\u202e").containsIgnoringCase("u009b");
  }

  @Test
  void badXmlGetsOurMessageAlone() throws IOException {
    HostProcess.Exit exit =
        HostProcess.run(
            "simaticml",
            "show",
            Files.writeString(folder.resolve("a.xml"), "<Document><").toString());
    assertThat(exit.err().lines()).first().asString().startsWith("opcua-mcp: ");
  }
}
