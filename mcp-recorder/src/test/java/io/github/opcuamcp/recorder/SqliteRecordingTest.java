package io.github.opcuamcp.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.ToolHarness;
import io.github.opcuamcp.testkit.ToolRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

class SqliteRecordingTest extends RecordingCases implements ToolRules {
  private Path file() {
    return folder.resolve("a b?%ü").resolve("recordings.db");
  }

  @Override
  RecorderSettings.Builder store() {
    return RecorderSettings.inFolder(folder.resolve("a b?%ü"));
  }

  @Override
  Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + file().toUri());
  }

  @Override
  void restoreSample() throws IOException {
    Files.createDirectories(file().getParent());
    try (var sample =
        new GZIPInputStream(
            Resources.getResource(RecordingCases.class, "version-1.db.gz").openStream())) {
      Files.copy(sample, file());
    }
  }

  @Override
  public ToolSet.Builder packs() {
    return ToolSet.builder().add(new RecorderPack(store().build()));
  }

  @Test
  void aDamagedFileIsNotOverwritten() throws IOException {
    Files.createDirectories(file().getParent());
    String text = "Not a database. ".repeat(100);
    Files.writeString(file(), text);
    ToolHarness host = recording(level());
    Eventually.holds(
        () ->
            assertThat(host.tools().services().get(0).health().problems())
                .singleElement()
                .asString()
                .contains("is damaged"));
    host.fails("io", "start_recording", "node_ids", List.of(LEVEL), "duration_seconds", 60);
    host.ok("GetConnectionStatus");
    assertThat(file()).hasContent(text);
  }
}
