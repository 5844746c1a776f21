package io.github.opcuamcp.host.internal.app;

import com.google.common.util.concurrent.Uninterruptibles;
import io.github.opcuamcp.core.service.BackgroundService;
import io.github.opcuamcp.host.internal.settings.CommandLine;
import io.github.opcuamcp.host.internal.settings.Misuse;
import io.github.opcuamcp.host.internal.settings.Settings;
import java.time.Duration;

/** {@code record}: the background work alone, without an MCP client, until a signal ends it. */
final class RecordCommand {

  private RecordCommand() {}

  static int run(CommandLine line, Shell shell) {
    line.operands(0, 0, "record [FLAGS]");
    try (var host = new App(Settings.of(line, shell.environment()))) {
      if (host.tools().services().isEmpty()) {
        throw new Misuse(
            "There is nothing to record. The settings file needs the key recorder, and the profile must include it.");
      }
      Runtime.getRuntime().addShutdownHook(new Thread(host::close, "opcua-mcp-shutdown"));
      host.tools().services().forEach(BackgroundService::unattended);
      host.tools().start();
      shell.out().println("Running until stopped.");
      return untilStopped();
    }
  }

  /** Never returns: a signal ends the process. */
  static int untilStopped() {
    while (true) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofDays(1));
    }
  }
}
