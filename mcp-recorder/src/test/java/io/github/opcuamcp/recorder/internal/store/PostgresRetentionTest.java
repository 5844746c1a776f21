package io.github.opcuamcp.recorder.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.recorder.internal.plan.Limits;
import io.github.opcuamcp.recorder.internal.plan.Location;
import io.github.opcuamcp.testkit.Databases;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("interop")
class PostgresRetentionTest extends RetentionTest {
  @Override
  Location location() {
    return new Location.Url(Databases.createApart(), Optional.empty(), Optional.empty());
  }

  @Test
  void anotherClientsOpenTransactionCostsNoData() throws SQLException {
    long id = series(1, false, "feed", noise(60_000));
    try (Connection other = DriverManager.getConnection(((Location.Url) location).url());
        Statement statement = other.createStatement()) {
      statement.execute(
          "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM recorder_series");
      catalog.set(new Limits(Duration.ofDays(30), used() * 97 / 100));
      for (int pass = 0; pass < 3; pass++) {
        assertThat(apply()).isEmpty();
      }
    }
    assertThat(all(id)).hasSizeBetween(56_000, 58_500);
  }
}
