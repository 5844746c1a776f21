package io.github.opcuamcp.host;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.HostProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code serve} answers from the list that the build stored, and {@code tools} derives it. */
class StoredListingIT {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{profile: full, recorder: {store: kept}}",
        "{profile: full, exclude: ['WriteValue', 'tia_o*']}",
        "{profile: [plc, schemas]}",
        "{profile: tia, tia: {readOnly: true}}"
      })
  void theStoredListIsTheDerivedOne(String settings, @TempDir Path folder) throws IOException {
    String config = Files.writeString(folder.resolve("settings.yaml"), settings).toString();
    try (HostProcess host = HostProcess.serve(folder, "--config", config)) {
      JsonNode derived =
          Json.parse(
              HostProcess.run(
                      "tools", "--json", "--config", config, "--state-dir", folder.toString())
                  .out());
      JsonNode stored = host.result("tools/list", Json.object());
      assertThat(stored.get("tools"))
          .map(tool -> tool.get("name"))
          .isEqualTo(derived.get("tools").valueStream().map(tool -> tool.get("name")).toList());
      assertThat(stored).isEqualTo(derived);
    }
  }
}
