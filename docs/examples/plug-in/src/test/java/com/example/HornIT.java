package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.HostProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** This project's jar in the stock host, which the property project.root leads to. */
class HornIT {
  @Test
  void theHornSoundsAfterAYes(@TempDir Path folder) throws IOException {
    String horn = DemoPlant.node("Bench.Boolean");
    Path settings = Files.writeString(folder.resolve("plant.yaml"), "horn: {node: '" + horn + "'}");
    try (HostProcess host =
        HostProcess.start(
                folder, "--demo", "--config", settings.toString(), "--pack", "target/plug-in-1.jar")
            .initialize(
                question ->
                    question.contains("Switch the horn") ? HostProcess.yes() : HostProcess.no())) {
      for (boolean on : new boolean[] {true, false}) {
        host.ok("switch_horn", "on", on);
        assertThat(host.ok("ReadValue", "nodeId", horn).get("value").asBoolean()).isEqualTo(on);
      }
    }
  }
}
