package io.github.opcuamcp.bench.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FaultsIT {
  @ParameterizedTest
  @EnumSource
  @Timeout(600)
  void aBadNetworkCausesNoWrongValueNoRepeatedChangeAndNoLeak(Setup setup, @TempDir Path state)
      throws IOException {
    FaultRun.Report report = FaultRun.run(setup, 1, Duration.ofSeconds(30), state);
    assertThat(report.violations()).as("%s", report).isEmpty();
    assertThat(report.outcomes()).containsKeys("success", "endpoint_offline", "cancelled");
  }
}
