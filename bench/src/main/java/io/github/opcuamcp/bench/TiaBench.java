package io.github.opcuamcp.bench;

import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.CallContext;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.demo.tia.BridgeSimulator;
import io.github.opcuamcp.tia.TiaPack;
import io.github.opcuamcp.tia.TiaSettings;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * What the pack adds to a request to the bridge simulator, and how fast it answers beside a job.
 */
final class TiaBench {
  private static final int CALLS = Integer.getInteger("bench.tia.calls", 2000);
  private static final double AT_ONCE_MS = 5;

  private TiaBench() {}

  static void run(Table table) throws Exception {
    Path state = Files.createTempDirectory("tia-bench");
    try (BridgeSimulator bridge = BridgeSimulator.start();
        ToolSet tools =
            ToolSet.builder()
                .add(new TiaPack())
                .settings(CoreSettings.builder().stateDir(state).allow(Permission.PROJECT).build())
                .auditSink(record -> {})
                .replace(
                    TiaSettings.class,
                    TiaSettings.builder()
                        .bridge(bridge.url())
                        .softDeadline(Duration.ofMillis(1))
                        .build())
                .build()) {
      bridge.engineerDoes(
          "POST", "/project/create", "{\"directory\":\"C:/Bench\",\"name\":\"Line\"}");
      bridge.engineerDoes(
          "POST",
          "/devices",
          "{\"deviceName\":\"Station\",\"typeIdentifier\":\"OrderNumber:6ES7 214-1AG40-0XB0/V4.5\"}");
      for (int i = 0; i < 50; i++) {
        bridge.engineerDoes(
            "POST", "/plcs/PLC_1/blocks/fb", "{\"name\":\"Block_" + i + "\",\"language\":\"SCL\"}");
      }
      HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(bridge.url() + "/plcs/PLC_1/blocks")).build();
      double[] read =
          Timing.medians(
              CALLS,
              CALLS,
              call(tools, "tia_plc_blocks", "{\"plc\":\"PLC_1\"}", "Block_49"),
              () ->
                  require(
                      client.send(request, HttpResponse.BodyHandlers.ofString()).body(),
                      "Block_49"));
      table.row(
          "TIA: pass-through read of 51 blocks",
          Table.figure(read[0]) + " ms",
          "bare HTTP call: " + Table.figure(read[1]) + " ms",
          Table.figure(read[0] / read[1]),
          "at most twice, plus 1 ms",
          read[0] <= 2 * read[1] + 1);

      bridge.hold("POST /plcs/PLC_1/compile");
      call(tools, "tia_compile", "{\"plc\":\"PLC_1\"}", "running").run();
      double[] beside =
          Timing.medians(
              CALLS / 4,
              CALLS / 4,
              call(tools, "tia_plcs", "{}", "busy"),
              call(tools, "tia_guide", "{}", "gotchas"));
      atOnce(table, "`busy`", beside[0]);
      atOnce(table, "`tia_guide`", beside[1]);
    } finally {
      Files.delete(state);
    }
  }

  private static void atOnce(Table table, String what, double millis) {
    table.row(
        "TIA: " + what + " while a job runs",
        Table.figure(millis) + " ms",
        "",
        "",
        "at most " + Table.figure(AT_ONCE_MS) + " ms",
        millis <= AT_ONCE_MS);
  }

  private static Timing.Work call(ToolSet tools, String tool, String arguments, String expected) {
    return () ->
        require(tools.call(tool, arguments, CallContext.of(Caller.LOCAL)).text(), expected);
  }

  private static void require(String answer, String expected) {
    if (!answer.contains(expected)) {
      throw new IllegalStateException("Expected " + expected + " in " + answer);
    }
  }
}
