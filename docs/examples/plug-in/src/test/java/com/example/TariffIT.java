package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.testkit.HostProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The stock host's history tools on this project's source. */
class TariffIT {
  @Test
  void aDaysMeanPriceIsWeightedByTime(@TempDir Path folder) throws IOException {
    Path settings =
        Files.writeString(
            folder.resolve("plant.yaml"),
            """
        horn: {node: 'nsu=urn:line1;s=Horn'}
        tariff:
          steps:
            - {from: 2025-03-01T00:00:00Z, price: 20}
            - {from: 2025-03-01T06:00:00Z, price: 40}
        """);
    try (HostProcess host =
        HostProcess.serve(
            folder, "--config", settings.toString(), "--pack", "target/plug-in-1.jar")) {
      JsonNode day =
          host.ok(
              "summarize_history",
              "session_name",
              "tariff",
              "node_id",
              "price",
              "start_time",
              "2025-03-01T00:00:00Z",
              "end_time",
              "2025-03-02T00:00:00Z");
      assertThat(day.get("time_weighted_mean").asDouble()).isEqualTo(35);
      assertThat(day.get("source").asText()).isEqualTo("tariff");
    }
  }
}
