package io.github.opcuamcp.host.internal.app;

import com.google.common.util.concurrent.Uninterruptibles;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.approval.ApprovalRequest;
import io.github.opcuamcp.core.internal.platform.lifetime.BackgroundService;
import io.github.opcuamcp.host.internal.settings.CommandLine;
import io.github.opcuamcp.host.internal.settings.Misuse;
import io.github.opcuamcp.host.internal.settings.Settings;
import java.time.Duration;
import java.util.List;

/** {@code record}: the background work alone, without an MCP client, until a signal ends it. */
final class RecordCommand {
  private static final Duration LOOK = Duration.ofSeconds(1);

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
      return reportProblems(host.tools(), shell);
    }
  }

  /** Nobody asks a service how its recorder is doing, so trouble goes to the log. Never returns. */
  static int reportProblems(ToolSet tools, Shell shell) {
    List<String> told = List.of();
    while (true) {
      Uninterruptibles.sleepUninterruptibly(LOOK);
      List<String> problems =
          tools.services().stream()
              .flatMap(service -> service.health().problems().stream())
              .toList();
      if (!problems.equals(told)) {
        (problems.isEmpty() ? List.of("All is well again.") : problems)
            .forEach(text -> shell.err().println(ApprovalRequest.visible(text)));
        told = problems;
      }
    }
  }
}
