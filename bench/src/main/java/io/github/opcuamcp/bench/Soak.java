package io.github.opcuamcp.bench;

import io.github.opcuamcp.bench.faults.FaultRun;
import io.github.opcuamcp.bench.faults.Setup;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.FutureTask;

/** The fault suite for 30 minutes, on both setups at once, with the targets that depend on time. */
final class Soak {
  private Soak() {}

  static void run(Table table) throws Exception {
    Map<Setup, FutureTask<FaultRun.Report>> runs = new EnumMap<>(Setup.class);
    for (Setup setup : Setup.values()) {
      var run =
          new FutureTask<>(
              () ->
                  FaultRun.run(
                      setup,
                      Long.getLong("soak.seed", 2),
                      Duration.ofSeconds(Long.getLong("soak.seconds", 1800)),
                      Processes.scratch()));
      runs.put(setup, run);
      new Thread(run).start();
    }
    for (var run : runs.entrySet()) {
      rows(table, run.getKey() + ": ", run.getValue().get());
    }
  }

  private static void rows(Table table, String setup, FaultRun.Report report) {
    report.violations().stream().distinct().limit(50).forEach(System.err::println);
    table.row(
        setup + "Wrong values, lost replies or samples, repeated or unrecorded changes, leaks",
        Integer.toString(report.violations().size()),
        report.faults() + " faults; calls " + report.outcomes() + "; " + report.recorded(),
        "",
        "0",
        report.violations().isEmpty());
    table.row(
        setup + "Slowest reply",
        report.slowestMillis() + " ms",
        "",
        "",
        "within the shortest deadline, 30 s",
        report.slowestMillis() <= 30_000);
    table.row(
        setup + "Slowest first call after the network heals",
        report.slowestRecoveryMillis() + " ms",
        "",
        "",
        "at most 5 s",
        report.slowestRecoveryMillis() <= 5000);
    table.atMost(
        setup + "A healthy server's read while another stalls",
        report.healthyMillisInStall(),
        "at other times",
        report.healthyMillis(),
        "ms",
        1.1);
    table.row(
        setup + "Resources at the end",
        report.after(),
        "at the start: " + report.before(),
        "",
        "back where they began",
        !report.violations().contains("Resources were not given back"));
  }
}
