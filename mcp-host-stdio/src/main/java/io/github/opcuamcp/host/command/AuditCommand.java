package io.github.opcuamcp.host.command;

import io.github.opcuamcp.core.audit.AuditVerification;
import io.github.opcuamcp.host.settings.CommandLine;
import io.github.opcuamcp.host.settings.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** {@code audit verify FILE}. */
public final class AuditCommand {
  private AuditCommand() {}

  public static int run(CommandLine line, Shell shell) throws IOException {
    List<String> operands = line.operands(2, 2, "audit verify FILE");
    Path file = Path.of(operands.get(1));
    if (!operands.get(0).equals("verify") || !Files.isRegularFile(file)) {
      throw new UsageException(
          "Usage: opcua-mcp audit verify FILE, where FILE exists; by default it is audit.jsonl in the state folder.");
    }
    AuditVerification result = AuditVerification.of(file);
    result
        .tornLines()
        .forEach(
            number ->
                shell
                    .out()
                    .println(
                        "Line "
                            + number
                            + " is torn: the process ended while it was being written."));
    shell
        .out()
        .println(
            result
                .fault()
                .map(fault -> "FAILED: " + fault + ".")
                .orElse(
                    "OK: "
                        + result.records()
                        + " records, the last with hash "
                        + result.lastHash()
                        + "."));
    return result.fault().isPresent() ? 1 : 0;
  }
}
