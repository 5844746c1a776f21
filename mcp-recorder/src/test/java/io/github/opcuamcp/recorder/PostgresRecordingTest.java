package io.github.opcuamcp.recorder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("interop")
class PostgresRecordingTest extends RecordingCases {
  private final String url = TestDatabase.create().url();

  @Override
  RecorderSettings.Builder store() {
    return RecorderSettings.inPostgres(url, "recorder", () -> "the URL has it");
  }

  @Override
  Connection connect() throws SQLException {
    return DriverManager.getConnection(url);
  }

  /** The sample is from pg_dump, without its schema's name. */
  @Override
  void restoreSample() throws IOException {
    sql(Resources.toString(Resources.getResource(RecordingCases.class, "version-1.sql"), UTF_8));
  }

  @Test
  void aLostDatabaseLeavesAGap() {
    ToolHarness host = recording(level());
    await(host, LEVEL, "1");
    sql(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = current_schema() AND pid <> pg_backend_pid()");
    await(host, LEVEL, "1", "gap", "1");
    assertThat(causes(host, LEVEL)).endsWith("store_failed");
  }

  @Test
  void aRefusedLoginDoesNotShowThePassword() {
    ToolHarness host =
        host(
            RecorderSettings.inPostgres(url + "&password=wrong-secret", "recorder", () -> ""),
            server.lend("plc"));
    assertThat(host.fails("io", "list_recordings").toString())
        .contains("password authentication failed")
        .doesNotContain("wrong-secret");
  }
}
