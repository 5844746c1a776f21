package io.github.opcuamcp.recorder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.ToolHarness;
import io.github.opcuamcp.testkit.ToolRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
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

  @Override
  Runnable obstructUpgrade() {
    sql("CREATE TABLE recorder_placed (x)");
    return () -> {
      assertThat(sql("SELECT version FROM recorder_store")).containsExactly("1");
      sql("DROP TABLE recorder_placed");
    };
  }

  @Override
  AutoCloseable holdAsVersion1() throws SQLException {
    Connection lock =
        DriverManager.getConnection(
            "jdbc:sqlite:"
                + file()
                    .resolveSibling(
                        Hashing.sha256().hashString("server plc", UTF_8).toString().substring(0, 16)
                            + ".lock")
                    .toUri());
    try (Statement statement = lock.createStatement()) {
      statement.execute("BEGIN IMMEDIATE");
    }
    return lock;
  }

  @Test
  void aBackupIsWholeWhileRecordingAndCanBePutInTheStoresPlace() throws IOException {
    ToolHarness host = recording(level());
    await(host, LEVEL, "1");
    Path copy = folder.resolve("copy's.db");
    String store = file().getParent().toString();
    assertThat(command("backup", store, copy.toString())).startsWith("0 Wrote");
    assertThat(command("backup", store, copy.toString()))
        .startsWith("2 ")
        .contains("is not overwritten");
    assertThat(
            command(
                "backup", folder.resolve("none").toString(), folder.resolve("other.db").toString()))
        .contains("There is no store");
    assertThat(command("backup", store, folder.resolve("none/other.db").toString()))
        .contains("There is no folder");
    assertThat(command("backup", "jdbc:postgresql://db.invalid/plant", copy.toString()))
        .contains("pg_dump");
    nodes.set(level, AttributeId.Value, 2);
    await(host, LEVEL, "1", "2");
    Files.move(copy, file(), StandardCopyOption.REPLACE_EXISTING);
    await(host, LEVEL, "1", "gap", "2");
    assertThat(sql("PRAGMA integrity_check")).containsExactly("ok");
    assertThat(sql("PRAGMA journal_mode")).containsExactly("wal");
  }
}
