package io.github.opcuamcp.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.demo.plant.PlantOptions;
import io.github.opcuamcp.demo.plant.PlantSecurity;
import io.github.opcuamcp.testkit.HostProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the released jar stored opens in this one. {@code .ci/compat} builds that jar, and names it.
 */
@EnabledIfSystemProperty(named = "released.jar", matches = ".+")
class ReleasedStateIT {
  @TempDir Path folder;

  private static HostProcess.Exit released(String... arguments) {
    List<String> command = new ArrayList<>(HostProcess.jar(arguments));
    command.set(command.indexOf("-jar") + 1, System.getProperty("released.jar"));
    return HostProcess.run(command, "");
  }

  private String[] write(int value) {
    return new String[] {
      "call",
      "WriteValue",
      "{\"nodeId\":\"" + DemoPlant.node("Line1.Oven.Setpoint") + "\",\"value\":\"" + value + "\"}",
      "--config",
      folder.resolve("plant.yaml").toString(),
      "--allow",
      "plant",
      "--approval",
      "off"
    };
  }

  @Test
  void theSettingsFileThePkiFolderAndTheAuditLogGoOn() throws Exception {
    Set<X509Certificate> clients = ConcurrentHashMap.newKeySet();
    PlantSecurity security =
        PlantSecurity.generate(
            "plant.invalid",
            "operator",
            "pw",
            certificate -> {
              clients.add(certificate);
              return true;
            });
    String thumbprint =
        HexFormat.of()
            .formatHex(
                MessageDigest.getInstance("SHA-1").digest(security.certificate().getEncoded()));
    Path log = folder.resolve("audit.jsonl");
    try (DemoPlant plant = DemoPlant.start(PlantOptions.DEFAULT.withSecurity(security))) {
      assertThat(
              released(
                      "init",
                      plant.url(),
                      "--config",
                      folder.resolve("plant.yaml").toString(),
                      "--state-dir",
                      folder.toString(),
                      "--thumbprint",
                      thumbprint)
                  .code())
          .isZero();
      assertThat(released(write(181)).out()).contains("\"readBack\":181");
      String before = Files.readString(log);

      assertThat(HostProcess.run(write(182)).out())
          .contains("\"oldValue\":181", "\"readBack\":182");
      assertThat(clients).as("The server is shown the same identity").hasSize(1);
      assertThat(Files.readString(log)).startsWith(before);
      assertThat(HostProcess.run("audit", "verify", log.toString()).out())
          .startsWith("OK: 4 records");
    }
  }
}
