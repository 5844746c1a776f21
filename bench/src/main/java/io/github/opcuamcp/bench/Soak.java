package io.github.opcuamcp.bench;

import io.github.opcuamcp.bench.faults.FaultRun;
import java.io.IOException;
import java.time.Duration;

/** The fault suite for 15 minutes, with the targets that depend on time. */
final class Soak {
  private Soak() {}

  static void run(Table table) throws IOException {
    FaultRun.Report report =
        FaultRun.run(
            Long.getLong("soak.seed", 2),
            Duration.ofSeconds(Long.getLong("soak.seconds", 900)),
            Processes.scratch());
    report.violations().stream().distinct().limit(50).forEach(System.err::println);
    table.row(
        "Wrong values, lost replies, changes sent twice or late, leaks",
        Integer.toString(report.violations().size()),
        report.faults() + " faults; calls " + report.outcomes(),
        "",
        "0",
        report.violations().isEmpty());
    table.row(
        "Slowest reply",
        report.slowestMillis() + " ms",
        "",
        "",
        "within the shortest deadline, 30 s",
        report.slowestMillis() <= 30_000);
    table.row(
        "Slowest first call after the network heals",
        report.slowestRecoveryMillis() + " ms",
        "",
        "",
        "at most 5 s",
        report.slowestRecoveryMillis() <= 5000);
    table.atMost(
        "A healthy server's read while another stalls",
        report.healthyMillisInStall(),
        "at other times",
        report.healthyMillis(),
        "ms",
        1.1);
    table.row(
        "Resources at the end",
        report.after(),
        "at the start: " + report.before(),
        "",
        "back where they began",
        !report.violations().contains("Resources were not given back"));
  }
}
