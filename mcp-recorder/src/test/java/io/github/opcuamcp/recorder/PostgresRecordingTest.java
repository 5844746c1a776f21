package io.github.opcuamcp.recorder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.Databases;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("interop")
class PostgresRecordingTest extends RecordingCases {
  private final String url = Databases.create();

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

  /** The first partition is moved, and the second is not. */
  @Override
  Runnable obstructUpgrade() {
    sql(
        "CREATE TABLE recorder_sample_3720367 PARTITION OF recorder_sample FOR VALUES FROM (133933212000000000) TO (133933248000000000); CREATE VIEW obstacle AS SELECT * FROM recorder_sample_3720367");
    return () -> {
      assertThat(sql("SELECT count(*) > 0 FROM recorder_sample")).containsExactly("t");
      sql("DROP VIEW obstacle");
    };
  }

  @Override
  AutoCloseable holdAsVersion1() throws SQLException {
    Connection lock = connect();
    try (Statement statement = lock.createStatement()) {
      statement.execute(
          "SELECT pg_advisory_lock(hashtextextended(current_schema() || ' recorder server plc', 0))");
    }
    return lock;
  }

  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void aYearOfHourlyPartitionsIsUpgraded() throws IOException, SQLException {
    restoreSample();
    long before = Long.parseLong(sql("SELECT count(*) FROM recorder_sample").get(0));
    sql(
        """
    DO $$ BEGIN FOR hour IN 3712866..3720365 LOOP
      EXECUTE format('CREATE TABLE recorder_sample_%s (LIKE recorder_sample)', hour);
      EXECUTE format('INSERT INTO recorder_sample_%s VALUES (1, %s, 1, ''11'')', hour, hour * 36000000000);
      EXECUTE format('ALTER TABLE recorder_sample ATTACH PARTITION recorder_sample_%s FOR VALUES FROM (%s) TO (%s)', hour, hour * 36000000000, (hour + 1) * 36000000000);
      IF hour % 100 = 0 THEN COMMIT; END IF;
    END LOOP; END $$
    """);
    offline().call("list_recordings", Json.object());
    assertThat(offline().ok("list_recordings").get("total_nodes").asInt()).isEqualTo(7);
    assertThat(sql("SELECT count(*) FROM recorder_sample")).containsExactly("" + (before + 7500));
  }
}
